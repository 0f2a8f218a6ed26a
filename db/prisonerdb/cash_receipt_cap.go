package prisonerdb

import (
	"context"
	"net/url"

	"bursar/db"
	"bursar/db/ledgerdb"
	"bursar/db/reviewdb"
	"bursar/domain/access"
	"bursar/domain/phrase"
	"bursar/domain/review"
)

// CashCapObjection names the cap that a deposit would pass, if there is one.
func CashCapObjection(ctx context.Context, tx *db.Tx, deposit CashDeposit) (phrase.Message, error) {
	account, err := ledgerdb.Prisoner(ctx, tx, deposit.Account)
	if err != nil {
		return phrase.Message{}, err
	}
	limits, err := ledgerdb.DepositLimits(ctx, tx, nil, tx.Day)
	if err != nil {
		return phrase.Message{}, err
	}
	return limits.OverCap(&account, deposit.Amount, tx.Day), nil
}

// cashCapReview is the second signature on cash that is over a cap. The receipt is issued on
// approval, on the sheet of the clerk who has the cash.
var cashCapReview = reviewdb.Kind[CashDeposit]{
	Name: "cash_over_cap", Label: "Cash over a cap", Permission: access.Review,
	Approve: func(ctx context.Context, tx *db.Tx, decided review.Review, deposit CashDeposit) error {
		clerk, err := tx.As(ctx, access.Actor{Institution: tx.Institution(), Ref: decided.Maker})
		if err != nil {
			return err
		}
		_, err = issueReceipt(ctx, clerk, decided.ID, deposit, true)
		return err
	},
}

// RequestCashOverCap asks to take cash that TakeCash refuses with CodeOverCap. The receipt gets the review's id.
func RequestCashOverCap(ctx context.Context, tx *db.Tx, key string, deposit CashDeposit) (review.Review, error) {
	if err := deposit.check(); err != nil {
		return review.Review{}, err
	}
	account, err := ledgerdb.Prisoner(ctx, tx, deposit.Account)
	if err != nil {
		return review.Review{}, err
	}
	objection, err := CashCapObjection(ctx, tx, deposit)
	if err != nil {
		return review.Review{}, err
	}
	postings, err := ledgerdb.Preview(ctx, tx, deposit.credit(tx.DerivedID("preview"), account.ID))
	if err != nil {
		return review.Review{}, err
	}
	content := review.Content{
		Title: phrase.Say("Take {0} in cash for {1}", deposit.Amount, account.Title()),
		Facts: append([]phrase.Fact{phrase.Is("Handed in by", deposit.Payer), phrase.Is("Memo", deposit.Memo)}, postings...),
		Link:  "/accounts/" + url.PathEscape(account.Number),
	}
	if !objection.IsZero() {
		content.Warnings = append(content.Warnings, objection)
	}
	return cashCapReview.Request(ctx, tx, tx.CallerID(key), reviewdb.Proposal{Amount: deposit.Amount, Content: content}, deposit)
}
