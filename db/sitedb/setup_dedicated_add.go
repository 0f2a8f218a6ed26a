package sitedb

import (
	"context"

	"bursar/db"
	"bursar/db/ledgerdb"
	"bursar/db/reviewdb"
	"bursar/domain/access"
	"bursar/domain/fault"
	"bursar/domain/ledger"
	"bursar/domain/money"
	"bursar/domain/phrase"
	"bursar/domain/review"
)

// NewDedicated is a prisoner's own bank account, with the money that it holds already.
type NewDedicated struct {
	NewBankAccount
	Balance money.Amount `json:"balance"` // by the bank's statement

	Prisoner string       `json:"prisoner"`
	Name     string       `json:"name"`
	Wing     string       `json:"wing"`
	Personal money.Amount `json:"personal"`
	Labour   money.Amount `json:"labour"`
	Frozen   money.Amount `json:"frozen"`
}

func (d NewDedicated) checkOwner(ctx context.Context, tx *db.Tx) error {
	if err := ledger.CheckProfile(d.Prisoner, d.Name, d.Wing); err != nil {
		return err
	}
	if total := d.Personal + d.Labour + d.Frozen; total != d.Balance {
		return fault.Invalid("bad_opening", "The prisoner’s three balances add up to {0}, not to this.", total).On("balance")
	}
	numbers, err := ledgerdb.Numbers(ctx, tx)
	if err != nil {
		return err
	}
	return numbers.Add(d.Prisoner)
}

// dedicatedReview is the second signature on a dedicated bank account's opening balance. It brings money into the
// books, so it is a supervisor's.
var dedicatedReview = reviewdb.Kind[NewDedicated]{
	Name: "dedicated_opening", Label: "Opening of a dedicated account", Permission: access.Review,
	Approve: func(ctx context.Context, tx *db.Tx, _ review.Review, asked NewDedicated) error {
		bank, err := asked.add(ctx, tx, asked.Balance)
		if err != nil {
			return err
		}
		_, err = ledgerdb.OpenAccounts(ctx, tx, ledgerdb.NewAccount{
			BankAccount: bank.ID, Number: asked.Prisoner, Name: asked.Name, Wing: asked.Wing,
			Personal: asked.Personal, Labour: asked.Labour, Frozen: asked.Frozen,
		})
		return err
	},
}

// RequestDedicated sends a dedicated bank account and its prisoner to review.
func RequestDedicated(ctx context.Context, tx *db.Tx, key string, asked NewDedicated) (review.Review, error) {
	asked.Kind = ledger.Dedicated
	proposal, err := asked.propose(ctx, tx, asked.Balance)
	if err != nil {
		return review.Review{}, err
	}
	if err := asked.checkOwner(ctx, tx); err != nil {
		return review.Review{}, err
	}
	proposal.Facts = append(proposal.Facts,
		phrase.Is("Prisoner number", asked.Prisoner), phrase.Is("Name", asked.Name), phrase.Is("Wing", asked.Wing),
		phrase.Is("Personal", asked.Personal), phrase.Is("Labour", asked.Labour), phrase.Is("Frozen", asked.Frozen))
	return dedicatedReview.Request(ctx, tx, tx.CallerID(key), proposal, asked)
}
