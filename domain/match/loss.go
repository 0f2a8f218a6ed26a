package match

import (
	"slices"

	"bursar/domain/ledger"
	"bursar/domain/money"
	"bursar/domain/ref"
)

// Loss is money that an account has borne for a payout: a second payment, a payment
// after the money was given back, a reversal that the bank had no part in, or a return that was undone.
type Loss struct {
	// Repayment is the id that the credit will have.
	Repayment ref.ID
	Account   ledger.AccountID
	Amount    money.Amount
	// Labour is the part that goes back to that bucket.
	Labour money.Amount
	// Line is the debit that it is a share of, since several accounts may bear one payment.
	Line int64
	// OwnDebit means that it stands for the payout's own debit, which the bank
	// cannot return before the statement shows it.
	OwnDebit bool
}

// Repay returns the credit that gives back so much of the loss. It is no income, so no hold takes a share.
func (l Loss) Repay(amount money.Amount, details ledger.Details) ledger.Credit {
	return ledger.Credit{
		ID: l.Repayment, Kind: ledger.KindReturn, Account: l.Account, Amount: amount, Into: ledger.Into{Labour: min(l.Labour, amount)}, Carried: true, Details: details,
	}
}

func borne(losses []Loss) (sum money.Amount) {
	for _, loss := range losses {
		sum += loss.Amount
	}
	return sum
}

// repaidBy returns the losses that a return of the amount would repay, of which only the last can fall short.
// While the payout itself can come back, only a whole second payment takes a smaller return, since the payee keeps the other.
func (p *Payout) repaidBy(amount money.Amount) []Loss {
	if at := slices.IndexFunc(p.Losses, func(loss Loss) bool { return loss.Amount == amount }); at >= 0 {
		return []Loss{p.Losses[at]}
	}
	for _, one := range p.Losses {
		shares := slices.DeleteFunc(slices.Clone(p.Losses), func(loss Loss) bool { return loss.Line != one.Line })
		if paid := borne(shares); amount > paid || amount < paid && paid < p.Amount && p.returnable() {
			continue
		}
		for i := range shares {
			if borne(shares[:i+1]) >= amount {
				return shares[:i+1]
			}
		}
	}
	return nil
}
