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

// AllMoneyIn is the warning on a statement that is AllUnsigned.
const AllMoneyIn phrase.Text = "Nothing in the file marks money out, so every line is read as money in."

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

// WarnCurrency says that a balance is in another currency than the lines.
func (s *Statement) WarnCurrency(other string) {
	s.WarnUnbalanced("The statement is in {0} but has a balance in {1}.", s.Currency, other)
}

// WarnCount says that the file has another number of lines than it states.
func (s *Statement) WarnCount(stated, found int) {
	s.WarnUnbalanced("The statement says that it has {0|line|lines}, but it has {1}.", stated, found)
}

// WarnNotBooked says that pending or failed entries were left out, if any were.
func (s *Statement) WarnNotBooked(count int) {
	if count > 0 {
		s.Warn("Left out, since the bank has not booked them: {0|line|lines}.", count)
	}
}

// MixedCurrencies is the refusal of a line in another currency than those before it.
func MixedCurrencies(first, other string) error {
	return fault.Invalid("mixed_currencies", "This line is in {1}, but others are in {0}. Export one currency at a time.", first, other)
}

// UnknownDirection is the refusal of a debit or credit mark that is neither.
func UnknownDirection(mark string) error {
	return fault.Invalid("unknown_direction", "“{0}” does not say whether the money came in or went out.", mark)
}
