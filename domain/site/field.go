package site

import (
	"slices"
	"strings"
	"time"

	"bursar/domain/fault"
	"bursar/domain/phrase"
)

// Field is one setting within a struct S. As text, each value has one spelling.
type Field[S any] struct {
	Name        string
	Label, Hint phrase.Text
	FieldKind
	get func(S) string
	set func(*S, string) error
}

// FieldKind is how a field is entered.
type FieldKind struct {
	// Choices, if any, are all that may be chosen: one, or Many joined by Separator.
	Choices []Choice
	Many    bool
	// Lines says that the value is a list, typed one item to a line.
	Lines bool
	// Blank is what an empty value means. Without it a value must be given.
	Blank phrase.Text
	// Zero is what 0 or 0s means, where that is not none.
	Zero phrase.Text
	// Timed says that the value is a length of time, typed with its unit.
	Timed bool
}

// ListSeparator stands between the values of a list.
const ListSeparator = ", "

// Choice is one thing that may be chosen.
type Choice struct {
	Value string
	Label phrase.Text
}

// Text returns the field's value, as it is typed.
func (f Field[S]) Text(from S) string { return f.get(from) }

// Show returns a value as it is read.
func (k FieldKind) Show(text string) (shown phrase.Message) {
	if text == "" {
		return phrase.Say(k.Blank)
	}
	if k.Zero != "" && (text == "0" || text == "0s") {
		return phrase.Say(k.Zero)
	}
	if length, err := time.ParseDuration(text); k.Timed && err == nil {
		return SayDuration(length)
	}
	if k.Choices == nil {
		return phrase.Literal(strings.ReplaceAll(text, "\n", "; "))
	}
	for _, choice := range k.Choices {
		switch {
		case !slices.Contains(strings.Split(text, ListSeparator), choice.Value):
		case shown.IsZero():
			shown = phrase.Say(choice.Label)
		default:
			shown = phrase.Say("{0}, {1}", shown, choice.Label)
		}
	}
	return shown
}

// SayDuration says a time exactly, in the largest unit that divides it.
func SayDuration(length time.Duration) phrase.Message {
	switch {
	case length%time.Hour == 0:
		return phrase.Say("{0|hour|hours}", int(length/time.Hour))
	case length%time.Minute == 0:
		return phrase.Say("{0|minute|minutes}", int(length/time.Minute))
	case length%time.Second == 0:
		return phrase.Say("{0|second|seconds}", int(length/time.Second))
	case length%time.Millisecond == 0:
		return phrase.Say("{0|millisecond|milliseconds}", int(length/time.Millisecond))
	}
	return phrase.Literal(length.String())
}

// FieldChange takes a field from one value to another.
type FieldChange struct {
	Field string `json:"field"`
	From  string `json:"from"`
	To    string `json:"to"`
}

// Fields are some fields of one struct.
type Fields[S any] []Field[S]

// Read returns the changes that typed values, one for each field, ask for.
func (fields Fields[S]) Read(current S, typed []string) ([]FieldChange, error) {
	next := current
	for i, f := range fields {
		if err := f.set(&next, typed[i]); err != nil {
			return nil, fault.On(f.Name, err)
		}
	}
	changes := fields.Compare(current, next)
	if len(changes) == 0 {
		return nil, fault.Invalid("no_change", "These are the values in force. Change at least one.")
	}
	return changes, nil
}

// Compare returns the changes that lead from one state to another.
func (fields Fields[S]) Compare(before, after S) (changes []FieldChange) {
	for _, f := range fields {
		if from, to := f.get(before), f.get(after); from != to {
			changes = append(changes, FieldChange{Field: f.Name, From: from, To: to})
		}
	}
	return changes
}

// ErrFieldChanged refuses a change that was made from values no longer in force.
var ErrFieldChanged = fault.Conflict("settings_changed", "These settings have been changed meanwhile. Start again from the present values.")

// Apply makes the changes, if each field still has the value that its change starts from.
func (fields Fields[S]) Apply(current S, changes []FieldChange) (S, error) {
	next := current
	for _, change := range changes {
		f, known := fields.find(change.Field)
		if !known || f.get(current) != change.From {
			return current, ErrFieldChanged
		}
		if err := f.set(&next, change.To); err != nil {
			return current, fault.On(f.Name, err)
		}
	}
	return next, nil
}

// Describe returns each change with its old and new value.
func (fields Fields[S]) Describe(changes []FieldChange) (facts []phrase.Fact) {
	for _, change := range changes {
		f, _ := fields.find(change.Field)
		facts = append(facts, phrase.Is(f.Label, phrase.Say("was {0}, becomes {1}", f.Show(change.From), f.Show(change.To))))
	}
	return facts
}

// Say lists every field with its value, in one message.
func (fields Fields[S]) Say(of S) (all phrase.Message) {
	for i, f := range fields {
		one := phrase.Say("{0}: {1}", f.Label, f.Show(f.Text(of)))
		if i > 0 {
			one = phrase.Say("{0}; {1}", all, one)
		}
		all = one
	}
	return all
}

func (fields Fields[S]) find(name string) (Field[S], bool) {
	if at := slices.IndexFunc(fields, func(f Field[S]) bool { return f.Name == name }); at >= 0 {
		return fields[at], true
	}
	return Field[S]{}, false
}
