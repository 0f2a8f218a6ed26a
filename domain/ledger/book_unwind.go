package ledger

import (
	"slices"

	"bursar/domain/fault"
	"bursar/domain/money"
	"bursar/domain/phrase"
	"bursar/domain/ref"
	"bursar/domain/seal"
)

// unwind undoes what a credit caused in the account that got it, so that its money is free to be
// taken back: the shares that holds took of it, and the debts that it paid. Each hold wants again
// what it gives up. It returns how much that was.
func (b *Book) unwind(by, credit *Transaction, account *Account) (unwound money.Amount, err error) {
	for _, id := range slices.Backward(b.caused[credit.ID]) {
		caused := b.transactions[id]
		if caused == nil || caused.State != Success {
			continue
		}
		amount, err := b.unwindOne(by, credit, caused, account)
		if err != nil {
			return 0, err
		}
		unwound += amount
	}
	return unwound, nil
}

// unwindOne undoes one collection or share, and returns how much it got back.
func (b *Book) unwindOne(by, credit, caused *Transaction, account *Account) (money.Amount, error) {
	if caused.Kind == KindCollection {
		return b.uncollect(credit, caused, account)
	}
	hold := caused.HoldMoved()
	if account.Hold(hold) == nil {
		return 0, nil
	}
	freed, err := b.unfreeze(by, account, hold, caused.Got[0])
	if err != nil {
		return 0, err
	}
	b.noteUnfunded(account, hold, caused.Amount-freed)
	return freed, nil
}

// uncollect gives back what a credit paid of a debt, which is then owed again.
func (b *Book) uncollect(credit, collection *Transaction, account *Account) (money.Amount, error) {
	at := slices.IndexFunc(account.Holds, func(hold Hold) bool { return collectID(credit.ID, Success, hold.ID) == collection.ID })
	if at < 0 {
		return 0, nil
	}
	collection, err := b.transaction(collection.ID)
	if err != nil {
		return 0, err
	}
	debt := account.Holds[at]
	asked := Transaction{
		ID: ref.ID(seal.Of("unwind").ID(collection.ID).Hash()), Kind: KindReversal, Original: collection.ID,
		From: collection.To, To: account.ID, Amount: collection.Amount, Details: Details{Reference: debt.Reference},
	}
	_, err = b.once(asked, func(t *Transaction, shortfall, prisoner *Account) error {
		t.Paid, t.Got = personal(t.Amount), collection.Paid
		b.want(prisoner, debt.ID, debt.HoldTerms, t.Amount)
		if err := b.settle(t, shortfall, prisoner); err != nil {
			return err
		}
		return b.markUndone(collection, t)
	})
	return collection.Amount, err
}

// unfreeze frees as much of the part as the hold still has, from the same buckets where it can.
func (b *Book) unfreeze(by *Transaction, account *Account, id ref.ID, wanted Part) (money.Amount, error) {
	hold := *account.Hold(id)
	part := Part{Hold: id, Personal: min(wanted.Personal, hold.Personal), Labour: min(wanted.Labour, hold.Labour)}
	more := Part{Personal: hold.Personal - part.Personal, Labour: hold.Labour - part.Labour}.upTo(wanted.Total()-part.Total(), false)
	part.Personal, part.Labour = part.Personal+more.Personal, part.Labour+more.Labour
	if part.Total() == 0 {
		return 0, nil
	}
	asked := Transaction{
		ID: ref.ID(seal.Of("unwind").ID(by.ID).ID(id).Int(account.Entries).Hash()), Kind: KindRelease, Original: by.ID,
		From: account.ID, To: account.ID, Amount: part.Total(), Details: Details{Reference: hold.Reference},
	}
	_, err := b.once(asked, func(t *Transaction, account, _ *Account) error {
		b.want(account, id, hold.HoldTerms, t.Amount)
		return b.reclass(t, account, part, part.in(ref.ID{}), phrase.Say("The credit that it came from was taken back."))
	})
	return part.Total(), err
}

// takeBackCredit returns where the money for undoing a credit to a prisoner comes from. It unwinds
// what the credit caused and, if that is too little, the holds opened since, which may have frozen
// this very money. So only what has really left the account can become a debt.
func (b *Book) takeBackCredit(by, credit *Transaction, account *Account) (taken Parts, unwound money.Amount, err error) {
	unfunded := account.unfunded()
	if unwound, err = b.unwind(by, credit, account); err != nil {
		return nil, 0, err
	}
	taken = b.takeBack(credit, account, by.Amount)
	for _, hold := range slices.Backward(slices.Clone(account.Holds)) {
		lacking := by.Amount - taken.Total()
		if lacking == 0 || !hold.givesWayTo(credit) {
			continue
		}
		freed, err := b.unfreeze(by, account, hold.ID, hold.part(lacking))
		if err != nil {
			return nil, 0, err
		}
		taken, unwound = b.takeBack(credit, account, by.Amount), unwound+freed
	}
	for _, hold := range slices.Backward(account.Holds) {
		if hold.givesWayTo(credit) {
			b.noteUnfunded(account, hold.ID, by.Amount-taken.Total()-(account.unfunded()-unfunded))
		}
	}
	// The payout may still be stopped. A bank's return cannot wait for that.
	if by.Kind == KindReversal && taken.Total() < by.Amount && account.unfunded() > unfunded {
		return nil, 0, fault.Conflict("share_in_transit",
			"A court order’s share of this credit may be on its way to the creditor. Cancel the open payouts of {0}, or let them end, first.", account.Title())
	}
	return taken, unwound, nil
}

// givesWayTo reports whether the hold may have the credit's money without having taken a share of it.
// What a waiting payout has gathered is still the prisoner's own, so it always gives way.
func (h Hold) givesWayTo(credit *Transaction) bool {
	if h.Reason.isInternal() {
		return h.Reason == HoldPayout
	}
	return h.Reason != HoldReserve && h.Reason != HoldOpening && h.OpenedAt.After(credit.CreatedAt)
}

// outOfEndedHolds sends money that comes back to a hold which has ended to the free buckets.
func (b *Book) outOfEndedHolds(account *Account, parts Parts) Parts {
	parts = slices.Clone(parts)
	for i, part := range parts {
		if hold := account.Hold(part.Hold); hold != nil && !hold.IsOpen() && hold.ExpiresOn != 0 && hold.ExpiresOn < b.Terms.Day {
			parts[i] = part.in(ref.ID{})
		}
	}
	return parts
}
