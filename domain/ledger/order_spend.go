package ledger

import (
	"cmp"

	"bursar/domain/fault"
	"bursar/domain/money"
	"bursar/domain/phrase"
	"bursar/domain/ref"
)

// Source says how an account pays. The zero value takes free money in the debit
// order, and refuses if there is too little.
type Source struct {
	// Hold pays, in place of free money.
	Hold ref.ID
	// Wait holds what there is when the account is short, and tops it up from
	// later credits. The transaction stays created until it can be paid.
	Wait bool
	// Compelled means that the institution orders it, as in settling a released
	// prisoner's account. A blocked or closed account then pays too.
	Compelled bool
}

// Transfer moves money between two accounts that are held at one bank account.
type Transfer struct {
	ID       ref.ID
	Kind     Kind
	From, To AccountID
	Amount   money.Amount
	Source   Source
	Into     Into
	// Limited counts it against the payer's month, and Limit, if set, is what
	// that month may come to.
	Limited bool
	Limit   *money.Amount
	Details
}

func (o Transfer) needs(n *Needs) {
	n.making(o.ID, o.From, o.To)
	o.Into.needs(n, o.To)
}

func (o Transfer) apply(b *Book) (Result, error) {
	if err := o.Amount.CheckPositive(); err != nil {
		return Result{}, err
	}
	if o.From == o.To || o.From == 0 || o.To == 0 {
		return Result{}, fault.Invalid("same_account", "A transfer needs two different accounts.")
	}
	asked := Transaction{ID: o.ID, Kind: o.Kind, From: o.From, To: o.To, Amount: o.Amount, Limited: o.Limited, Details: o.Details}
	return b.once(asked, func(t *Transaction, from, to *Account) error {
		if err := b.allocate(t, to, o.Into); err != nil {
			return err
		}
		spent := from.SpentIn(t.Day)
		if err := b.spend(t, from, to, o.Source); err != nil || !o.Limited {
			return err
		}
		if o.Limit != nil && spent+t.Amount > *o.Limit {
			return fault.Invalid("over_limit", "{0} may spend {1} a month, and has {2} of that left.",
				from.Title(), *o.Limit, max(0, *o.Limit-spent)).On("amount")
		}
		from.Spent, from.SpentMonth = spent+t.Amount, max(from.SpentMonth, t.Day.MonthStart())
		return nil
	})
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
		return b.spend(t, from, nil, o.Source)
	})
}

// spend pays t from the source, or leaves it waiting.
func (b *Book) spend(t *Transaction, from, to *Account, source Source) error {
	if err := from.maySpend(); err != nil && !source.Compelled {
		return err
	}
	part := b.free(from, t.Amount)
	if !source.Hold.IsZero() {
		hold := from.Hold(source.Hold)
		if hold == nil || hold.Reason.isInternal() {
			return errNoHold
		}
		part = hold.part(t.Amount)
	}
	if part.Total() == t.Amount {
		return b.pay(t, from, to, part)
	}
	if !source.Wait || !source.Hold.IsZero() || from.Kind != Prisoner || to != nil && to.Kind == Prisoner {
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

// pay completes a transfer, or puts a payout in transit.
func (b *Book) pay(t *Transaction, from, to *Account, part Part) error {
	t.Paid = Parts{part}
	if to == nil {
		t.Uncleared = -t.Amount
		b.enter(t, from, leg{book: -t.Amount, transit: t.Amount, parts: t.Paid.negated()})
		return b.advance(t, Pending, phrase.Message{})
	}
	if err := b.settle(t, from, to); err != nil {
		return err
	}
	return b.collect(t, to, t.Got, asIncome)
}

// unspend takes money that came back off the month that it counted against.
func unspend(payer *Account, t *Transaction, amount money.Amount) {
	if t.Limited && payer.SpentMonth == t.Day.MonthStart() {
		payer.Spent = max(0, payer.Spent-amount)
	}
}
