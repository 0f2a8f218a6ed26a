package ledger

import "bursar/domain/ref"

// Needs names the records that a batch of orders works on. It grows as records
// are loaded, since a transaction leads to accounts, and a hold to more of them.
type Needs struct {
	// Transactions exist and may be changed, and Making may exist from an earlier try.
	Transactions, Making []ref.ID
	// Undoing are credits whose shares and collections must be loaded too, with the court
	// orders of their accounts and the payouts in transit.
	Undoing []ref.ID
	// Debts are the references of debts that are needed even if they are paid off.
	Debts    []string
	Accounts []AccountID
	// Holds are needed even if they are closed, as money may go back to them.
	Holds []ref.ID
	// Shortfall means that a debt may arise or be collected.
	Shortfall bool
}

// NeedsOf returns what the orders name themselves.
func NeedsOf(orders []Order) *Needs {
	needs := &Needs{}
	for _, order := range orders {
		order.needs(needs)
	}
	return needs
}

// Follow adds what changing the transaction takes.
func (n *Needs) Follow(t Transaction) {
	n.Accounts = append(n.Accounts, t.From, t.To)
	if t.Kind == KindCollection {
		n.Debts = append(n.Debts, t.Reference)
	}
	for _, parts := range []Parts{t.Paid, t.Got} {
		for _, part := range parts {
			n.hold(part.Hold)
		}
	}
}

// FollowHold adds what topping up the hold takes. It reports whether the hold's
// ID is also that of a waiting payout, which must be loaded.
func (n *Needs) FollowHold(hold Hold) (waiting bool) {
	n.Shortfall = n.Shortfall || hold.Reason == HoldDebt
	return hold.Reason == HoldPayout && hold.IsOpen()
}

func (n *Needs) making(id ref.ID, accounts ...AccountID) {
	n.Making = append(n.Making, id)
	n.Accounts = append(n.Accounts, accounts...)
}

func (n *Needs) hold(id ref.ID) {
	if !id.IsZero() {
		n.Holds = append(n.Holds, id)
	}
}
