package ledger

import (
	"bursar/domain/money"
	"bursar/domain/ref"
)

// A court order cannot give up its share of a credit while that is on its way to the creditor.
// So the prisoner bears the share, and the order remembers it until the payout ends.

// noteUnfunded remembers what a court order could not give up, as far as its payouts are in transit.
func (b *Book) noteUnfunded(account *Account, id ref.ID, amount money.Amount) {
	hold := account.Hold(id)
	if amount <= 0 || account.InTransit == 0 || hold.Reason != HoldJudgment {
		return
	}
	var away money.Amount
	for _, t := range b.transactions {
		if !t.State.InTransit() {
			continue
		}
		for _, part := range t.Paid {
			if part.Hold == id {
				away += part.Total()
			}
		}
	}
	hold.Unfunded = min(hold.Unfunded+amount, away)
}

// freeUnfunded finishes the unwinding when a failed payout has given money back to a court
// order. It returns the parts as they then lie.
func (b *Book) freeUnfunded(payout *Transaction, account *Account, back Parts) (lying Parts, err error) {
	for _, part := range back {
		if hold := account.Hold(part.Hold); hold != nil && hold.Unfunded > 0 {
			freed := part.upTo(hold.Unfunded, false)
			hold.Unfunded -= freed.Total()
			if _, err := b.unfreeze(payout, account, hold.ID, freed); err != nil {
				return nil, err
			}
			part.Personal, part.Labour = part.Personal-freed.Personal, part.Labour-freed.Labour
			lying = append(lying, freed.in(ref.ID{}))
		}
		lying = append(lying, part)
	}
	return lying, nil
}

// forgetUnfunded drops what can no longer fail to reach the creditor.
func (a *Account) forgetUnfunded(paid Parts) {
	for _, part := range paid {
		if hold := a.Hold(part.Hold); hold != nil {
			hold.Unfunded = min(hold.Unfunded, a.InTransit)
		}
	}
}

func (a *Account) unfunded() (total money.Amount) {
	for _, hold := range a.Holds {
		total += hold.Unfunded
	}
	return total
}
