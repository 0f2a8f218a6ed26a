package prisoner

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

// OrderKind says what is owed.
type OrderKind string

// The kinds.
const (
	Compensation OrderKind = "compensation"
	Debt         OrderKind = "debt"
	Fine         OrderKind = "fine"
)

// OrderKinds lists every kind.
var OrderKinds = []OrderKind{Compensation, Debt, Fine}

var orderKindLabels = map[OrderKind]phrase.Text{Compensation: "Compensation to a victim", Debt: "Civil debt", Fine: "Court fine"}

// Label names the kind for people.
func (k OrderKind) Label() phrase.Text { return orderKindLabels[k] }

// MaxPriority is the last place in the queue. Zero is kept for debts to the pool.
const MaxPriority = 99

// OrderTerms are what the order says.
type OrderTerms struct {
	Kind     OrderKind
	Total    money.Amount
	Creditor payout.Payee
	ledger.HoldTerms
}

// Check refuses terms that cannot be collected under.
func (t OrderTerms) Check() error {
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
	OrderTerms
	// Paid has reached the creditor, Paying is on its way, Held has been collected
	// and Wanted has not.
	Paid, Paying, Held, Wanted money.Amount
	// Broken means that its seal did not fit, so nothing is paid under it.
	Broken bool
}

// ErrOrderTampered stops an order whose record no longer fits its seal.
var ErrOrderTampered = fault.Invalid(seal.CodeBroken, "This order was changed outside Bursar, so nothing is paid under it.")

// Dropped is the part that will not be collected, since the order was ended early.
func (o Order) Dropped() money.Amount { return o.Total - o.Paid - o.Paying - o.Held - o.Wanted }

// IsOpen reports whether it holds or wants anything.
func (o Order) IsOpen() bool { return o.Held+o.Wanted > 0 }

// OrderState is where an order stands.
type OrderState string

// The states.
const (
	OrderCollecting OrderState = "collecting"
	OrderCollected  OrderState = "collected"
	OrderPaid       OrderState = "paid"
	OrderEnded      OrderState = "ended"
)

var orderStateLabels = map[OrderState]phrase.Text{OrderCollecting: "Being collected", OrderCollected: "Collected, to be paid", OrderPaid: "Paid in full", OrderEnded: "Ended early"}

// Label names the state for people.
func (s OrderState) Label() phrase.Text { return orderStateLabels[s] }

// State says where the order stands.
func (o Order) State() OrderState {
	switch {
	case o.Wanted > 0:
		return OrderCollecting
	case o.Paid == o.Total:
		return OrderPaid
	case o.Held == 0 && o.Dropped() > 0:
		return OrderEnded
	}
	return OrderCollected
}

// Content is what the seal covers: who gets how much of whose money.
func (o Order) Content() seal.Content {
	return seal.Of("court_order/1").ID(o.ID).Int(int64(o.Prisoner.ID)).Text(string(o.Kind)).Int(int64(o.Total)).
		Text(o.Creditor.Bank).Text(o.Creditor.Account).Text(o.Creditor.Name)
}
