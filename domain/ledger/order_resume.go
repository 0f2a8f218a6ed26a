package ledger

import (
	"bursar/domain/money"
	"bursar/domain/phrase"
	"bursar/domain/ref"
)

// Resume has a hold that ended with its account go on, under its old terms. The release reserve is frozen
// at once, from labour money. Any other hold wants the amount from later credits, and a debt first takes what is free.
type Resume struct {
	ID      ref.ID
	Account AccountID
	Hold    ref.ID
	Amount  money.Amount
}

func (o Resume) needs(n *Needs) {
	n.making(o.ID, o.Account)
	n.hold(o.Hold)
}

func (o Resume) apply(b *Book) (Result, error) {
	if err := o.Amount.CheckPositive(); err != nil {
		return Result{}, err
	}
	asked := Transaction{ID: o.ID, Kind: KindFreeze, From: o.Account, To: o.Account, Amount: o.Amount}
	return b.once(asked, func(t *Transaction, account, _ *Account) error {
		hold := account.Hold(o.Hold)
		if hold == nil || hold.Reason == HoldPayout || account.Status == Closed {
			return ErrHoldClosed
		}
		t.Reference = hold.Reference
		var part Part
		if hold.Reason != HoldReserve {
			b.want(account, hold.ID, hold.HoldTerms, t.Amount)
		} else if part.Labour = t.Amount; account.Labour < t.Amount {
			return account.insufficient(account.Labour, t.Amount)
		}
		if err := b.reclass(t, account, part, part.in(hold.ID), phrase.Say(hold.Reason.Label())); err != nil || hold.Reason != HoldDebt {
			return err
		}
		return b.collect(t, account, Parts{b.free(account, t.Amount)}, asGivenBack)
	})
}
