package daydb

import (
	"context"

	"bursar/db"
	"bursar/db/discrepancydb"
	"bursar/db/ledgerdb"
	"bursar/db/reconciledb"
	"bursar/db/reviewdb"
	"bursar/domain/calendar"
	"bursar/domain/day"
	"bursar/domain/fault"
	"bursar/domain/ledger"
	"bursar/domain/review"
)

// RequestClose reconciles, and asks a second person to close every day that is due up to
// the given one. It locks the open day, so that no posting of those days is under way.
func RequestClose(ctx context.Context, tx *db.Tx, key string, through calendar.Day, note string) (review.Review, error) {
	if err := fault.CheckText("note", note, day.MaxNoteLength); err != nil {
		return review.Review{}, err
	}
	if err := tx.TakeDay(); err != nil {
		return review.Review{}, err
	}
	due, err := dueThrough(ctx, tx, through)
	if err != nil {
		return review.Review{}, err
	}
	if err := prepareClose(ctx, tx, through); err != nil {
		return review.Review{}, err
	}
	outlook, err := Survey(ctx, tx, through)
	if err != nil {
		return review.Review{}, err
	}
	if err := outlook.Checklist.Refusal(); err != nil {
		return review.Review{}, err
	}
	// Every run starts on the first open day, so there is one request at a time.
	proposal := reviewdb.Proposal{Subject: aboutDay(tx, due.First), Content: outlook.ForReview(note)}
	request := Request{Through: through, Digest: day.Digest(outlook.Days...), Standing: outlook.Standing, Note: note}
	return closeReview.Request(ctx, tx, tx.CallerID(key), proposal, request)
}

// Pending returns the request to close days that awaits review, if there is one.
func Pending(ctx context.Context, tx *db.Tx) ([]review.Review, error) {
	return reviewdb.Where(ctx, tx, `kind = $2 and state = 'pending'`, reviewName)
}

// prepareClose begins the close of days, a month or a year. It reconciles every pooled bank account. Dedicated
// ones may be thousands, so one that was reconciled after the day ended is left as it is.
// No discrepancy is carried forward without an owner: those that have none become the asker's.
func prepareClose(ctx context.Context, tx *db.Tx, day calendar.Day) error {
	accounts, err := ledgerdb.BankAccounts(ctx, tx)
	if err != nil {
		return err
	}
	if err := reconciledb.FollowUndoings(ctx, tx); err != nil {
		return err
	}
	runs, err := reconciledb.LatestRuns(ctx, tx)
	if err != nil {
		return err
	}
	for _, account := range accounts {
		if account.Kind == ledger.Dedicated && runs[account.ID].Day > day {
			continue
		}
		verified, err := reconciledb.Verify(ctx, tx, account.ID)
		if err != nil {
			return err
		}
		if _, err := reconciledb.Reconcile(ctx, tx, account.ID, verified); err != nil {
			return err
		}
	}
	return discrepancydb.TakeUnowned(ctx, tx)
}
