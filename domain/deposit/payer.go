package deposit

import (
	"cmp"
	"strings"

	"bursar/domain/fault"
	"bursar/domain/ledger"
	"bursar/domain/statement"
)

// Payer is someone who is registered to pay in for a prisoner.
type Payer struct {
	ID       int64
	Account  ledger.AccountID
	Name     string
	Number   string // the payer's bank account, if it is known
	Relation string
}

// MaxPayers is how many payers one account may have.
const MaxPayers = 20

// Check refuses a payer that cannot be registered.
func (p Payer) Check() error {
	return cmp.Or(fault.RequireText("name", p.Name, ledger.MaxNameLength), fault.CheckText("number", p.Number, ledger.MaxNumberLength),
		fault.CheckText("relation", p.Relation, ledger.MaxNameLength))
}

// Paid reports whether the line is this payer's. A whole account number decides.
// Otherwise the name must fit, and a masked number must not speak against it.
func (p Payer) Paid(line statement.Line) bool {
	if number := statement.PlainAccount(line.Account); p.Number != "" && number != "" {
		agree := statement.AccountsAgree(p.Number, number)
		if !agree || !strings.Contains(number+p.Number, "*") {
			return agree
		}
	}
	return p.Name != "" && statement.Normalise(p.Name) == statement.Normalise(line.Name)
}
