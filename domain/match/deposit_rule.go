package match

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"bursar/domain/fault"
	"bursar/domain/ledger"
	"bursar/domain/money"
	"bursar/domain/phrase"
	"bursar/domain/statement"
)

// Rule books the lines that carry its words as a fee or as interest. One of the kind
// ledger.KindWage puts a deposit that has its words in labour.
type Rule struct {
	ID          int64                `json:"id"`
	BankAccount ledger.BankAccountID `json:"bank_account"` // 0 is every one
	Kind        ledger.Kind          `json:"kind"`
	Words       string               `json:"words"`
	// UpTo keeps a large debit from passing for a fee because of its memo.
	UpTo money.Amount `json:"up_to"`
}

// RuleKinds lists what a rule can book.
var RuleKinds = []ledger.Kind{ledger.KindFee, ledger.KindInterest, ledger.KindWage}

// Limits on rules.
const (
	MaxRules     = 200
	maxRuleWords = 100
	minRuleWords = 2
)

// Check refuses a rule that could not be applied, or would catch nearly anything.
func (r Rule) Check() error {
	if !slices.Contains(RuleKinds, r.Kind) {
		return fault.Invalid("invalid_rule", "A rule books a fee, interest or a wage.").On("kind")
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
	return r.In(line.Memo) || r.In(line.Name)
}

// In reports whether the text has the rule's words.
func (r Rule) In(text string) bool {
	return strings.Contains(statement.Normalise(text), statement.Normalise(r.Words))
}
