package ledger

import (
	"cmp"

	"bursar/domain/fault"
	"bursar/domain/phrase"
)

// Limits on an account's own text, in characters.
const (
	MaxNumberLength = 40
	MaxNameLength   = 100
)

// CheckProfile refuses a number, name or wing that a prisoner's account cannot have.
func CheckProfile(number, name, wing string) error {
	return cmp.Or(
		fault.RequireText("number", number, MaxNumberLength), fault.RequireText("name", name, MaxNameLength),
		fault.CheckText("wing", wing, MaxNameLength))
}

// Amend changes what a prisoner's account says of itself. It goes through the
// book because the account's seal covers it. An empty field stays as it is.
type Amend struct {
	Account AccountID
	Name    string
	Wing    string
	Status  Status
	// Action and Why go to the audit trail.
	Action string
	Why    phrase.Message
}

func (o Amend) needs(n *Needs) { n.Accounts = append(n.Accounts, o.Account) }

func (o Amend) apply(b *Book) (Result, error) {
	account, err := b.account(o.Account)
	if err != nil {
		return Result{}, err
	}
	name, wing, status := cmp.Or(o.Name, account.Name), cmp.Or(o.Wing, account.Wing), cmp.Or(o.Status, account.Status)
	if name == account.Name && wing == account.Wing && status == account.Status {
		return Result{Replayed: true}, nil
	}
	if account.Kind != Prisoner || status.Label() == "" {
		return Result{}, fault.Invalid("invalid_account", "This account cannot be changed in that way.")
	}
	account.Name, account.Wing, account.Status = name, wing, status
	b.events = append(b.events, Event{Account: account.ID, Actor: b.Terms.Actor, Action: cmp.Or(o.Action, "account.amended"), Message: o.Why})
	return Result{}, CheckProfile(account.Number, name, wing)
}
