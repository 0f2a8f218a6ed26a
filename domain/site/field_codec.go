package site

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"golang.org/x/text/width"

	"bursar/domain/calendar"
	"bursar/domain/fault"
	"bursar/domain/money"
	"bursar/domain/phrase"
)

// codec writes and reads the values of one type, and holds their range.
type codec[T any] struct {
	FieldKind
	format func(T) string
	parse  func(string) (T, error)
	// verbatim keeps full-width characters, which elsewhere read as their ASCII twins.
	verbatim bool
}

// newField makes the field that at points to.
func newField[S, T any](name string, label, hint phrase.Text, c codec[T], at func(*S) *T) Field[S] {
	return Field[S]{
		Name: name, Label: label, Hint: hint, FieldKind: c.FieldKind,
		get: func(from S) string { return c.format(*at(&from)) },
		set: func(into *S, text string) (err error) {
			if !c.verbatim {
				text = width.Fold.String(text)
			}
			*at(into), err = c.parse(text)
			return err
		},
	}
}

var amountCodec = codec[money.Amount]{format: money.Amount.Grouped, parse: func(text string) (money.Amount, error) {
	parsed, err := money.Parse(text)
	if err == nil && parsed < 0 {
		err = fault.Invalid("invalid_setting", "This may not be negative.")
	}
	return parsed, err
}}

// limitCodec is an amount or nothing, which differs from zero.
func limitCodec(blank phrase.Text) codec[*money.Amount] {
	return codec[*money.Amount]{
		FieldKind: FieldKind{Blank: blank},
		format: func(value *money.Amount) string {
			if value == nil {
				return ""
			}
			return amountCodec.format(*value)
		},
		parse: func(text string) (*money.Amount, error) {
			if text == "" {
				return nil, nil
			}
			parsed, err := amountCodec.parse(text)
			if err != nil {
				return nil, err
			}
			return &parsed, nil
		},
	}
}

func (c codec[T]) zeroIs(meaning phrase.Text) codec[T] { c.Zero = meaning; return c }

func numberCodec(least, most int) codec[int] {
	return codec[int]{format: strconv.Itoa, parse: func(text string) (int, error) {
		parsed, err := strconv.Atoi(text)
		if err != nil || parsed < least || parsed > most {
			return 0, fault.Invalid("invalid_setting", "This must be a whole number from {0} to {1}.", least, most)
		}
		return parsed, nil
	}}
}

func durationCodec(least time.Duration) codec[time.Duration] {
	short := strings.NewReplacer("h0m0s", "h", "m0s", "m")
	return codec[time.Duration]{
		FieldKind: FieldKind{Timed: true},
		format:    func(value time.Duration) string { return short.Replace(value.String()) },
		parse: func(text string) (time.Duration, error) {
			parsed, err := time.ParseDuration(strings.ReplaceAll(text, " ", ""))
			if err != nil || parsed < least || parsed > maxDuration {
				return 0, fault.Invalid("invalid_setting", "This must be a time from {0} to 720h, with its unit: 250ms, 15s, 10m or 2h.", least)
			}
			return parsed, nil
		},
	}
}

var minuteOfDay = codec[int]{
	format: func(minute int) string { return fmt.Sprintf("%02d:%02d", minute/60, minute%60) },
	parse: func(text string) (int, error) {
		parsed, err := time.Parse("15:04", text)
		if err != nil {
			return 0, fault.Invalid("invalid_setting", "The cut-off must be a time from 00:00 to 23:59.")
		}
		return parsed.Hour()*60 + parsed.Minute(), nil
	},
}

func boolCodec(no, yes phrase.Text) codec[bool] {
	return codec[bool]{FieldKind: FieldKind{Choices: []Choice{{"false", no}, {"true", yes}}}, format: strconv.FormatBool, parse: strconv.ParseBool}
}

func someOf[T interface {
	~string
	Label() phrase.Text
}](all []T) codec[[]T] {
	c := setCodec(func(value T) string { return string(value) }, func(text string) (T, error) {
		if !slices.Contains(all, T(text)) {
			return "", fault.Invalid("invalid_choice", "This is not one of the choices.")
		}
		return T(text), nil
	})
	for _, value := range all {
		c.Choices = append(c.Choices, Choice{string(value), value.Label()})
	}
	c.Many = true
	return c
}

var monthsCodec = setCodec(func(first calendar.Day) string { return first.String()[:len("2027-02")] }, func(text string) (calendar.Day, error) {
	parsed, err := time.Parse("2006-1", strings.ReplaceAll(text, "/", "-"))
	if err != nil {
		return 0, fault.Invalid("invalid_setting", "“{0}” is not a month. Write it like 2027-02.", text)
	}
	return calendar.Parse(parsed.Format(time.DateOnly))
})

// setCodec is a set of values, which it spells in sorted order.
func setCodec[T comparable](format func(T) string, parse func(string) (T, error)) codec[[]T] {
	return codec[[]T]{
		FieldKind: FieldKind{Blank: "None chosen"},
		format: func(values []T) string {
			var texts []string
			for _, value := range values {
				texts = append(texts, format(value))
			}
			slices.Sort(texts)
			return strings.Join(texts, ListSeparator)
		},
		parse: func(text string) (values []T, err error) {
			for part := range strings.FieldsFuncSeq(text, func(r rune) bool { return strings.ContainsRune(",;、 ", r) }) {
				value, err := parse(part)
				if err != nil {
					return nil, err
				}
				if !slices.Contains(values, value) {
					values = append(values, value)
				}
			}
			return values, nil
		},
	}
}
