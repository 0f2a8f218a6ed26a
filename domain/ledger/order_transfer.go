package ledger

import (
	"bursar/domain/fault"
	"bursar/domain/money"
	"bursar/domain/ref"
)

// Transfer moves free money between two accounts that are held at one bank account.
type Transfer struct {
	ID       ref.ID
	Kind     Kind
	From, To AccountID
	Amount   money.Amount
	Into     Into
	// Compelled means that the institution orders it, as in an adjustment. A blocked or
	// closed account then pays too.
	Compelled bool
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
		if err := from.maySpend(); err != nil && !o.Compelled {
			return err
		}
		t.Paid = Parts{b.free(from, t.Amount)}
		if t.Paid.Total() < t.Amount {
			return from.insufficient(t.Paid.Total(), t.Amount)
		}
		if o.Limited {
			if err := from.countAgainstMonth(t, o.Limit); err != nil {
				return err
			}
		}
		if err := b.settle(t, from, to); err != nil {
			return err
		}
		return b.collect(t, to, t.Got, asIncome)
	})
}

// countAgainstMonth adds t to what the account has spent in t's month, within the limit if there is one.
func (a *Account) countAgainstMonth(t *Transaction, limit *money.Amount) error {
	spent := a.SpentIn(t.Day)
	if limit != nil && spent+t.Amount > *limit {
		return fault.Invalid("over_limit", "{0} may spend {1} a month, and has {2} of that left.", a.Title(), *limit, max(0, *limit-spent)).On("amount")
	}
	a.Spent, a.SpentMonth = spent+t.Amount, max(a.SpentMonth, t.Day.MonthStart())
	return nil
}

// uncountFromMonth takes money that came back off the month that it counted against.
func (a *Account) uncountFromMonth(t *Transaction, amount money.Amount) {
	if t.Limited && a.SpentMonth == t.Day.MonthStart() {
		a.Spent = max(0, a.Spent-amount)
	}
}
