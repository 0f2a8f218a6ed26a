package ledger

import (
	"slices"

	"bursar/domain/money"
	"bursar/domain/phrase"
	"bursar/domain/ref"
)

// Debit books money that the bank has already taken. The account's status does
// not stop it.
type Debit struct {
	ID      ref.ID
	Kind    Kind
	Account AccountID
	Amount  money.Amount
	// IntoHolds takes personal, then labour, then frozen money, newest hold first.
	IntoHolds bool
	// TakesBack is a credit that cannot be reversed. The money comes from where that put it.
	TakesBack ref.ID
	// Owe makes what a prisoner lacks a debt. Otherwise being short refuses it.
	Owe bool
	// Provisional means that no statement line has shown it. It stays uncleared
	// until a Clear, and a Refund can give it back.
	Provisional bool
	Details
}

func (o Debit) needs(n *Needs) {
	n.making(o.ID, o.Account)
	n.Shortfall = n.Shortfall || o.Owe
	if !o.TakesBack.IsZero() {
		n.Transactions, n.Undoing = append(n.Transactions, o.TakesBack), append(n.Undoing, o.TakesBack)
	}
}

func (o Debit) apply(b *Book) (Result, error) {
	if err := o.Amount.CheckPositive(); err != nil {
		return Result{}, err
	}
	asked := Transaction{ID: o.ID, Kind: o.Kind, From: o.Account, Amount: o.Amount, Details: o.Details}
	return b.once(asked, func(t *Transaction, from, _ *Account) (err error) {
		t.Paid = Parts{b.free(from, t.Amount)}
		if o.IntoHolds {
			t.Paid = b.breakHolds(t, from)
		}
		if credit := b.transactions[o.TakesBack]; credit != nil && from.Kind == Prisoner {
			if t.Paid, _, err = b.takeBackCredit(t, credit, from); err != nil {
				return err
			}
		}
		if t.Paid.Total() < t.Amount && (!o.Owe || from.Kind != Prisoner) {
			return from.insufficient(t.Paid.Total(), t.Amount)
		}
		if o.Provisional {
			t.Uncleared = -t.Amount
		}
		return b.settle(t, from, nil)
	})
}

func (b *Book) breakHolds(t *Transaction, from *Account) Parts {
	parts := Parts{Part{Personal: from.Personal, Labour: from.Labour}.upTo(t.Amount, false)}
	for _, hold := range slices.Backward(from.Holds) {
		part := hold.part(t.Amount - parts.Total())
		if part.Total() == 0 {
			continue
		}
		if hold.Reason == HoldPayout {
			// The waiting payout still costs the same, and its hold may be gone by
			// the time that any of this comes back.
			b.shift(t, from, part, part.in(ref.ID{}))
			b.want(from, hold.ID, hold.HoldTerms, part.Total())
			part = part.in(ref.ID{})
		}
		parts = append(parts, part)
		b.events = append(b.events, Event{
			Account: from.ID, Actor: b.Terms.Actor, Action: "hold.shrunk",
			Message: phrase.Say("The bank took {0} of the money frozen for “{1}” {2}.", part.Total(), hold.Reason, hold.Reference),
		})
	}
	return parts
}
