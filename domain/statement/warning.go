package statement

import (
	"bursar/domain/fault"
	"bursar/domain/phrase"
)

// Warning is something to know about a statement that could be read.
type Warning struct {
	Message phrase.Message `json:"message"`
	// Unbalanced says that the balances do not add up: a line may be missing or
	// wrong, so the statement can be shown but not imported.
	Unbalanced bool `json:"unbalanced,omitempty"`
}

// Warn adds a warning that does not stand in the way of an import.
func (s *Statement) Warn(text phrase.Text, args ...any) {
	s.Warnings = append(s.Warnings, Warning{Message: phrase.Say(text, args...)})
}

// WarnUnbalanced adds a warning that forbids an import.
func (s *Statement) WarnUnbalanced(text phrase.Text, args ...any) {
	s.Warnings = append(s.Warnings, Warning{Message: phrase.Say(text, args...), Unbalanced: true})
}

// CheckBalanced refuses a statement whose balances do not add up.
func (s Statement) CheckBalanced() error {
	for _, warning := range s.Warnings {
		if warning.Unbalanced {
			return &fault.Error{Kind: fault.KindInvalid, Code: "unbalanced_statement", Message: warning.Message}
		}
	}
	return nil
}
