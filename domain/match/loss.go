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
func (p *Payout) repaidBy(amount money.Amount) (repaid []Loss) {
	for _, one := range p.Losses {
		shares := slices.DeleteFunc(slices.Clone(p.Losses), func(loss Loss) bool { return loss.Line != one.Line })
		switch paid := borne(shares); {
		case amount == paid:
			return shares
		case amount < paid && repaid == nil && (paid >= p.Amount || !p.returnable()):
			repaid = p.fallShort(shares, paid-amount)
		}
	}
	return repaid
}

// fallShort puts last a share that can take all that is missing, and rather another's than the payer's.
// Where none can, it leaves out those that get nothing.
func (p *Payout) fallShort(shares []Loss, missing money.Amount) []Loss {
	place := func(loss Loss) int {
		switch {
		case loss.Amount <= missing:
			return 0
		case loss.Account == p.From:
			return 1
		}
		return 2
	}
	slices.SortStableFunc(shares, func(a, b Loss) int { return place(a) - place(b) })
	for last := len(shares) - 1; shares[last].Amount <= missing; last-- {
		shares, missing = shares[:last], missing-shares[last].Amount
	}
	return shares
}
