package deposit

import (
	"cmp"
	"strings"
	"unicode/utf8"

	"bursar/domain/fault"
	"bursar/domain/ledger"
	"bursar/domain/money"
	"bursar/domain/phrase"
	"bursar/domain/statement"
)

// Rule books the lines that carry its words as a fee or as interest.
type Rule struct {
	ID          int64                `json:"id"`
	BankAccount ledger.BankAccountID `json:"bank_account"` // 0 is every one
	Kind        ledger.Kind          `json:"kind"`
	Words       string               `json:"words"`
	// UpTo keeps a large debit from passing for a fee because of its memo.
	UpTo money.Amount `json:"up_to"`
}

// Limits on rules.
const (
	MaxRules     = 200
	maxRuleWords = 100
	minRuleWords = 2
)

// Check refuses a rule that could not be applied, or would catch nearly anything.
func (r Rule) Check() error {
	if r.Kind != ledger.KindFee && r.Kind != ledger.KindInterest {
		return fault.Invalid("invalid_rule", "A rule books either a fee or interest.").On("kind")
	}
	if utf8.RuneCountInString(statement.Normalise(r.Words)) < minRuleWords {
		return fault.Invalid("invalid_rule", "Enter at least two characters.").On("words")
	}
	return cmp.Or(fault.CheckText("words", r.Words, maxRuleWords), fault.On("up_to", r.UpTo.CheckPositive()))
}

// Describe says what the rule does.
func (r Rule) Describe() phrase.Message {
	return phrase.Say("Book a line of up to {0} that says “{1}” as “{2}”", r.UpTo, r.Words, r.Kind)
}

// Fits reports whether the rule books the line.
func (r Rule) Fits(line statement.Stored) bool {
	if r.BankAccount != 0 && r.BankAccount != line.BankAccount || (line.Amount < 0) != (r.Kind == ledger.KindFee) || line.Amount.Abs() > r.UpTo {
		return false
	}
	words := statement.Normalise(r.Words)
	return strings.Contains(statement.Normalise(line.Memo), words) || strings.Contains(statement.Normalise(line.Name), words)
}
