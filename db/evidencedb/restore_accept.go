package evidencedb

import (
	"context"

	"bursar/db"
	"bursar/db/institutiondb"
	"bursar/db/lossdb"
	"bursar/db/reviewdb"
	"bursar/domain/access"
	"bursar/domain/calendar"
	"bursar/domain/fault"
	"bursar/domain/money"
	"bursar/domain/phrase"
	"bursar/domain/review"
)

// The reviewer sees those with the largest differences.
const bankAccountsShown = 20

type acceptance struct {
	Reason string `json:"reason"`
}

// RestoreReview lets payouts go on in a database that is behind its checkpoints.
var RestoreReview = reviewdb.Kind[acceptance]{
	Name: "restore", Label: "Acceptance of a restored database", Permission: access.Review,
	Approve: func(ctx context.Context, tx *db.Tx, _ review.Review, _ acceptance) error {
		if _, err := reconciledSinceRestore(ctx, tx); err != nil {
			return err
		}
		return lossdb.Accept(ctx, tx)
	},
}

// RequestAcceptance sends a restore to review, once every bank account has been
// reconciled since it was found.
func RequestAcceptance(ctx context.Context, tx *db.Tx, key, reason string) (review.Review, error) {
	if err := fault.RequireText("reason", reason, review.MaxReasonLength); err != nil {
		return review.Review{}, err
	}
	facts, err := reconciledSinceRestore(ctx, tx)
	if err != nil {
		return review.Review{}, err
	}
	return RestoreReview.Request(ctx, tx, tx.CallerID(key), reviewdb.Proposal{Subject: institutiondb.AboutRestore, Content: review.Content{
		Title: phrase.Say("Accept the restored database and let payouts go on"), Link: "/evidence",
		Facts: append([]phrase.Fact{phrase.Is("Reason", reason)}, facts...),
		Warnings: []phrase.Message{phrase.Say(
			"Work done after the backup is not in this database. A payout that is entered again by hand is a new payout: check the statement first.")},
	}}, acceptance{Reason: reason})
}

func reconciledSinceRestore(ctx context.Context, tx *db.Tx) ([]phrase.Fact, error) {
	if !tx.Behind {
		return nil, fault.Conflict("not_behind", "The database is not behind its checkpoints.")
	}
	runs, err := db.All[struct {
		Number     string
		Difference *money.Amount
		Through    calendar.Day
	}](ctx, tx, `
		select b.number, r.difference, r.figure_day from bank_accounts b
		join institutions i on i.id = b.institution_id
		left join lateral (
			select * from reconciliations where bank_account_id = b.id order by id desc limit 1
		) r on r.checked_at >= i.behind_since
		where b.institution_id = $1 order by r.difference is not null, abs(r.difference) desc, b.number limit $2`, tx.Institution(), bankAccountsShown)
	var facts []phrase.Fact
	for _, run := range runs {
		if run.Difference == nil {
			return nil, fault.Invalid("not_reconciled", "Bank account {0} has not been reconciled since the restore.", run.Number)
		}
		facts = append(facts, phrase.Is("Reconciled since",
			phrase.Say("{0}: a difference of {1}, on the bank’s figure of {2}", run.Number, *run.Difference, run.Through)))
	}
	return facts, err
}
