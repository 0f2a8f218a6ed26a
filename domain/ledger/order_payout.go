package ledger

import (
	"cmp"

	"bursar/domain/money"
	"bursar/domain/phrase"
	"bursar/domain/ref"
)

// Source says how an account funds a payout. The zero value takes free money in the debit
// order, and refuses if there is too little.
type Source struct {
	// Hold pays, in place of free money.
	Hold ref.ID
	// Wait holds what there is when the account is short, and tops it up from
	// later credits. The payout stays created until it can be paid.
	Wait bool
	// Compelled means that the institution orders it, as in settling a released
	// prisoner's account. A blocked or closed account then pays too.
	Compelled bool
}

// Payout sets money aside for the bank to pay. It is pending until a Move.
type Payout struct {
	ID      ref.ID
	Account AccountID
	Amount  money.Amount
	Source  Source
	Details
}

func (o Payout) needs(n *Needs) { n.making(o.ID, o.Account) }

func (o Payout) apply(b *Book) (Result, error) {
	if err := o.Amount.CheckPositive(); err != nil {
		return Result{}, err
	}
	asked := Transaction{ID: o.ID, Kind: KindPayout, From: o.Account, Amount: o.Amount, Details: o.Details}
	return b.once(asked, func(t *Transaction, from, _ *Account) error {
		// Overdrawing records a loss. It must not fund a payment out of other people's money.
		if from.Kind.MayOverdraw() && from.Available() < t.Amount {
			return from.insufficient(from.Available(), t.Amount)
		}
		return b.fund(t, from, o.Source)
	})
}

// fund sets a payout's money aside from the source, or leaves it waiting.
func (b *Book) fund(t *Transaction, from *Account, source Source) error {
	if err := from.maySpend(); err != nil && !source.Compelled {
		return err
	}
	part := b.free(from, t.Amount)
	if !source.Hold.IsZero() {
		hold := from.Hold(source.Hold)
		if hold == nil || hold.Reason.isInternal() {
			return ErrHoldClosed
		}
		part = hold.part(t.Amount)
	}
	if part.Total() == t.Amount {
		return b.setAside(t, from, part)
	}
	if !source.Wait || !source.Hold.IsZero() || from.Kind != Prisoner {
		return from.insufficient(part.Total(), t.Amount)
	}
	if err := cmp.Or(from.mayHoldMore(), from.mayReceive()); err != nil {
		return err
	}
	b.audit(t, string(t.Kind)+"."+string(Created), waitingFor(part.Total(), t.Amount-part.Total()))
	b.want(from, t.ID, HoldTerms{Reason: HoldPayout, Reference: t.ID.Short()}, t.Amount-part.Total())
	b.shift(t, from, part, part.in(t.ID))
	return nil
}

// setAside puts a payout in transit.
func (b *Book) setAside(t *Transaction, from *Account, part Part) error {
	t.Paid, t.Uncleared = Parts{part}, -t.Amount
	b.enter(t, from, leg{book: -t.Amount, transit: t.Amount, parts: t.Paid.negated()})
	return b.advance(t, Pending, phrase.Message{})
}
