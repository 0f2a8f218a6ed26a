// Package court has the rules of fines, compensation and debts that are collected
// from a prisoner's money for a creditor.
package court

import (
	"cmp"

	"bursar/domain/fault"
	"bursar/domain/ledger"
	"bursar/domain/money"
	"bursar/domain/payout"
	"bursar/domain/phrase"
	"bursar/domain/ref"
	"bursar/domain/seal"
)

// Kind says what is owed.
type Kind string

// The kinds.
const (
	Compensation Kind = "compensation"
	Debt         Kind = "debt"
	Fine         Kind = "fine"
)

// Kinds lists every kind.
var Kinds = []Kind{Compensation, Debt, Fine}

var kindLabels = map[Kind]phrase.Text{Compensation: "Compensation to a victim", Debt: "Civil debt", Fine: "Court fine"}

// Label names the kind for people.
func (k Kind) Label() phrase.Text { return kindLabels[k] }

// MaxPriority is the last place in the queue. Zero is kept for debts to the pool.
const MaxPriority = 99

// Terms are what the order says.
type Terms struct {
	Kind     Kind
	Total    money.Amount
	Creditor payout.Payee
	ledger.HoldTerms
}

// Check refuses terms that cannot be collected under.
func (t Terms) Check() error {
	switch {
	case t.Kind.Label() == "":
		return fault.Invalid("invalid_order", "Choose what is owed.").On("kind")
	case t.Priority < 1 || t.Priority > MaxPriority:
		return fault.Invalid("invalid_order", "This must be from {0} to {1}.", 1, MaxPriority).On("priority")
	case t.SharePercent < 1 || t.SharePercent > 100:
		return fault.Invalid("invalid_order", "This must be from {0} to {1}.", 1, 100).On("share")
	}
	return cmp.Or(fault.On("total", t.Total.CheckPositive()),
		fault.RequireText("reference", t.Reference, ledger.MaxTextLength), fault.RequireText("authority", t.Authority, ledger.MaxTextLength))
}

// Order is an order and how far it has got. Its ID is also its hold's.
type Order struct {
	ID       ref.ID
	No       int64
	Prisoner ledger.Account
	Terms
	// Paid has reached the creditor, Paying is on its way, Held has been collected
	// and Wanted has not.
	Paid, Paying, Held, Wanted money.Amount
	// Broken means that its seal did not fit, so nothing is paid under it.
	Broken bool
}

// Dropped is the part that will not be collected, since the order was ended early.
func (o Order) Dropped() money.Amount { return o.Total - o.Paid - o.Paying - o.Held - o.Wanted }

// IsOpen reports whether it holds or wants anything.
func (o Order) IsOpen() bool { return o.Held+o.Wanted > 0 }

// State is where an order stands.
type State string

// The states.
const (
	Collecting State = "collecting"
	Collected  State = "collected"
	Paid       State = "paid"
	Ended      State = "ended"
)

var stateLabels = map[State]phrase.Text{Collecting: "Being collected", Collected: "Collected, to be paid", Paid: "Paid in full", Ended: "Ended early"}

// Label names the state for people.
func (s State) Label() phrase.Text { return stateLabels[s] }

// State says where the order stands.
func (o Order) State() State {
	switch {
	case o.Wanted > 0:
		return Collecting
	case o.Paid == o.Total:
		return Paid
	case o.Held == 0 && o.Dropped() > 0:
		return Ended
	}
	return Collected
}

// Content is what the seal covers: who gets how much of whose money.
func (o Order) Content() seal.Content {
	return seal.Of("court_order/1").ID(o.ID).Int(int64(o.Prisoner.ID)).Text(string(o.Kind)).Int(int64(o.Total)).
		Text(o.Creditor.Bank).Text(o.Creditor.Account).Text(o.Creditor.Name)
}
