// Package phrase holds the words that Bursar says to people, in a form that can
// be stored now and translated later.
//
// The English text is its own key: the catalogues in views/i18n map each
// constant of type Text to Chinese, and a test finds any that they lack.
package phrase

import (
	"fmt"
	"regexp"
	"strconv"
)

// Text is an English phrase written in the source. Never convert a user's input
// to it; pass that as an argument.
//
// {0} stands for the first argument. {0|line|lines} is that argument followed
// by the singular or the plural.
type Text string

// Message is a Text with its arguments. One with no Text is a literal, which is
// shown as it is in every language.
type Message struct {
	Text    Text      `json:"text,omitempty"`
	Args    []Message `json:"args,omitempty"`
	Literal string    `json:"literal,omitempty"`
}

// Say fills text with args. An argument that is a Text or a Message, or has a
// Label, is translated along with it; any other is printed as by fmt.
func Say(text Text, args ...any) Message {
	message := Message{Text: text}
	for _, arg := range args {
		message.Args = append(message.Args, argument(arg))
	}
	return message
}

// Literal wraps words that a person typed or a bank sent.
func Literal(words string) Message { return Message{Literal: words} }

func argument(arg any) Message {
	switch arg := arg.(type) {
	case Message:
		return arg
	case Text:
		return Message{Text: arg}
	case interface{ Label() Text }:
		return Message{Text: arg.Label()}
	case interface{ Grouped() string }:
		return Literal(arg.Grouped())
	default:
		return Literal(fmt.Sprint(arg))
	}
}

// IsZero reports whether the message says nothing.
func (m Message) IsZero() bool { return m.Text == "" && m.Literal == "" }

// String renders the message in English.
func (m Message) String() string {
	return m.Render(func(text Text) string { return string(text) })
}

var placeholder = regexp.MustCompile(`\{(\d)(?:\|([^|}]*)\|([^|}]*))?\}`)

// Render renders the message with each Text replaced by its translation.
func (m Message) Render(translate func(Text) string) string {
	if m.Text == "" {
		return m.Literal
	}
	template := translate(m.Text)
	if len(m.Args) == 0 {
		return template
	}
	return placeholder.ReplaceAllStringFunc(template, func(match string) string {
		parts := placeholder.FindStringSubmatch(match)
		index, _ := strconv.Atoi(parts[1])
		if index >= len(m.Args) {
			return match
		}
		value := m.Args[index].Render(translate)
		switch {
		case parts[2] == "":
			return value
		case value == "1":
			return value + " " + parts[2]
		default:
			return value + " " + parts[3]
		}
	})
}
