package ledgerdb

import (
	"context"
	"net/url"

	"bursar/db"
	"bursar/db/reviewdb"
	"bursar/domain/access"
	"bursar/domain/fault"
	"bursar/domain/ledger"
	"bursar/domain/money"
	"bursar/domain/phrase"
	"bursar/domain/ref"
	"bursar/domain/review"
)

// WriteOff asks for a prisoner's debt to the pool to be given up. The shortfall account then bears it for good.
type WriteOff struct {
	Account ledger.AccountID `json:"account"`
	Debt    ref.ID           `json:"debt"`
	// Amount is what was owed when it was asked for.
	Amount money.Amount `json:"amount"`
	Reason string       `json:"reason"`
}

// WriteOffReview is the second signature on a WriteOff.
var WriteOffReview = reviewdb.Kind[WriteOff]{
	Name: "debt_write_off", Label: "Write-off of a debt", Permission: access.Review,
	Approve: func(ctx context.Context, tx *db.Tx, decided review.Review, asked WriteOff) error {
		_, debt, err := lockDebt(ctx, tx, asked)
		if err != nil {
			return err
		}
		if err := debt.CheckWriteOff(asked.Amount); err != nil {
			return err
		}
		_, err = Release(ctx, tx, ledger.Release{
			ID: tx.DerivedID("debt write-off", decided.ID.String()), Account: asked.Account, Hold: debt.ID, Waive: true,
			Details: ledger.Details{Reference: debt.Reference, Memo: asked.Reason},
		})
		return err
	},
}

// RequestWriteOff sends a write-off to review.
func RequestWriteOff(ctx context.Context, tx *db.Tx, key string, asked WriteOff) (review.Review, error) {
	if err := fault.RequireText("reason", asked.Reason, ledger.MaxTextLength); err != nil {
		return review.Review{}, err
	}
	account, debt, err := lockDebt(ctx, tx, asked)
	if err != nil {
		return review.Review{}, err
	}
	asked.Amount = debt.Wanted
	return WriteOffReview.Request(ctx, tx, tx.CallerID(key), reviewdb.Proposal{
		Subject: AboutTransaction(debt.ID), Amount: debt.Wanted,
		Content: review.Content{
			Title: phrase.Say("Write off {0} that {1} owes to the pool", debt.Wanted, account.Title()),
			Facts: []phrase.Fact{phrase.Is("Status", account.Status), phrase.Is("Transaction", debt.Reference), phrase.Is("Reason", asked.Reason)},
			Link:  "/accounts/" + url.PathEscape(account.Number) + "/holds",
		},
	}, asked)
}

func lockDebt(ctx context.Context, tx *db.Tx, asked WriteOff) (ledger.Account, ledger.Hold, error) {
	return lockHold(ctx, tx, asked.Account, asked.Debt, func(h ledger.Hold) bool { return h.Reason == ledger.HoldDebt && h.IsOpen() })
}
