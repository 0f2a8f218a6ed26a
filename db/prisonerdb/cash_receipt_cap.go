package prisonerdb

import (
	"context"
	"net/url"
	"time"

	"bursar/db"
	"bursar/db/ledgerdb"
	"bursar/db/reviewdb"
	"bursar/domain/access"
	"bursar/domain/fault"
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
		if err := checkNoneLostSince(ctx, tx, decided.MadeAt); err != nil {
			return err
		}
		clerk, err := tx.As(ctx, access.Actor{Institution: tx.Institution(), Ref: decided.Maker})
		if err != nil {
			return err
		}
		_, err = issueReceipt(ctx, clerk, decided.ID, deposit, true)
		return err
	},
}

// checkNoneLostSince refuses a request that may have been approved, and given its receipt, in time that the books lost.
func checkNoneLostSince(ctx context.Context, tx *db.Tx, asked time.Time) error {
	if _, err := lockCounter(ctx, tx); err != nil {
		return err
	}
	lost, err := db.Value[bool](ctx, tx, `select exists (select from lost_receipts where institution_id = $1 and listed_at > $2)`, tx.Institution(), asked)
	if err != nil || !lost {
		return err
	}
	return fault.Conflict("stale",
		"Receipts were lost after this was requested, and it may be one of them. Reject it. Enter its receipt again under Recovery or, if it never had one, take the cash anew.")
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
