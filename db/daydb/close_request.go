package daydb

import (
	"cmp"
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
	"bursar/domain/money"
	"bursar/domain/phrase"
	"bursar/domain/review"
)

const (
	// MaxNoteLength is the longest note on a sheet, in characters.
	MaxNoteLength = 500
	// namedInReview is how many discrepancies a review lists. The sheet has them all.
	namedInReview = 50
)

// RequestClose reconciles, and asks a second person to close every day that is due up to
// the given one. It takes the open day alone, so that no posting of those days is under way.
// No discrepancy is carried forward without an owner: those that have none become the asker's.
func RequestClose(ctx context.Context, tx *db.Tx, key string, through calendar.Day, note string) (review.Review, error) {
	if err := cmp.Or(fault.CheckText("note", note, MaxNoteLength), tx.TakeDay()); err != nil {
		return review.Review{}, err
	}
	due, err := Due(ctx, tx)
	if err == nil {
		err = due.Allows(through)
	}
	if err == nil {
		err = reconcileSince(ctx, tx, through)
	}
	if err == nil {
		err = discrepancydb.TakeUnowned(ctx, tx)
	}
	if err != nil {
		return review.Review{}, err
	}
	outlook, err := Survey(ctx, tx, through)
	if err = cmp.Or(err, outlook.Checklist.Refusal()); err != nil {
		return review.Review{}, err
	}
	request := Request{Through: through, Digest: day.Digest(outlook.Days...), Standing: outlook.Standing, Note: note}
	return closeReview.Request(ctx, tx, tx.CallerID(key), outlook.proposal(tx, note), request)
}

// Pending returns the request to close days that awaits review, if there is one.
func Pending(ctx context.Context, tx *db.Tx) ([]review.Review, error) {
	return reviewdb.Where(ctx, tx, `kind = $2 and state = 'pending'`, reviewName)
}

// reconcileSince reconciles every pooled bank account. Dedicated ones may be thousands, so
// one that was reconciled after the day ended is left as it is.
func reconcileSince(ctx context.Context, tx *db.Tx, day calendar.Day) error {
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
	return nil
}

func (o Outlook) proposal(tx *db.Tx, note string) reviewdb.Proposal {
	first, last := o.Days[0], o.Days[len(o.Days)-1]
	content := review.Content{Title: phrase.Say("Close {0}", last.Day), Warnings: o.Warnings, Link: "/days/" + last.Day.String()}
	if len(o.Days) > 1 {
		content.Title = phrase.Say("Close {0|day|days}, {1} to {2}", len(o.Days), first.Day, last.Day)
	}
	var debits, credits money.Amount
	for _, day := range o.Days {
		for _, line := range day.Lines {
			debits, credits = debits+line.Debit, credits+line.Credit
		}
	}
	content.Facts = []phrase.Fact{
		phrase.Is("Bank, by our books", phrase.Say("from {0} to {1}", first.Opening[ledger.BankHead], last.Closing[ledger.BankHead])),
		phrase.Is("Debits", debits), phrase.Is("Credits", credits),
		phrase.Is("Prisoners’ money", last.Prisoners.Book), phrase.Is("Payouts in transit", -last.Closing[ledger.InTransitHead]),
	}
	for _, bank := range o.Banks {
		content.Facts = append(content.Facts, phrase.Is("Against the bank",
			phrase.Say("{0}: bank balance {1} of {2}, difference {3}, gross {4}", bank.Title(), bank.BankBalance, bank.FigureDay, bank.Difference, bank.Gross)))
	}
	for _, c := range o.Carried[:min(len(o.Carried), namedInReview)] {
		content.Facts = append(content.Facts, phrase.Is("Discrepancies carried forward", phrase.Say("No. {0}, {1}, {2}, {3}", c.ID, c.Kind, c.Amount, c.OwnedBy())))
	}
	for _, transit := range o.Transit {
		content.Facts = append(content.Facts, phrase.Is(transit.Label(), transit.Says()))
	}
	content.Facts = append(content.Facts, aloneFacts(o.Unreviewed)...)
	if note != "" {
		content.Facts = append(content.Facts, phrase.Is("Note for the sheet", note))
	}
	// Every run starts on the first open day, so there is one request at a time.
	return reviewdb.Proposal{Subject: About(tx, first.Day), Content: content}
}
