package prisonerdb

import (
	"bytes"
	"context"

	"bursar/db"
	"bursar/db/jobargs"
	"bursar/db/reviewdb"
	"bursar/domain/access"
	"bursar/domain/fault"
	"bursar/domain/phrase"
	"bursar/domain/prisoner"
	"bursar/domain/ref"
	"bursar/domain/review"
)

// sealedRows is what a reviewer approves: these lines of this batch, and no others.
type sealedRows struct {
	Batch  ref.ID `json:"batch"`
	Digest []byte `json:"digest"`
}

// BatchReview is the review that every batch goes through. Turned down, it is a draft again.
var BatchReview = reviewdb.Kind[sealedRows]{
	Name: "batch", Label: "Batch", Permission: access.Review, Draft: true, Approve: approveBatch,
	// Its title is typed and it has many accounts, so its kind and total must do.
	Party: func(ctx context.Context, tx *db.Tx, rows sealedRows) (string, error) {
		return db.Value[string](ctx, tx, `select kind from batches where institution_id = $1 and id = $2`, tx.Institution(), rows.Batch)
	},
	Abandon: func(ctx context.Context, tx *db.Tx, _ review.Review, rows sealedRows) error {
		b, err := lockBatch(ctx, tx, rows.Batch)
		if err != nil || b.Expect(prisoner.BatchInReview) != nil {
			return err
		}
		b.State = prisoner.BatchDraft
		return saveBatch(ctx, tx, &b)
	},
}

// SubmitBatch sends a draft's good lines to review, if all of them could be posted now.
func SubmitBatch(ctx context.Context, tx *db.Tx, key string, seen SeenBatch) (review.Review, error) {
	b, err := lockDraft(ctx, tx, seen)
	if err != nil {
		return review.Review{}, err
	}
	if err := checkPostable(ctx, tx, b); err != nil {
		return review.Review{}, err
	}
	proposal, err := DescribeBatch(ctx, tx, b)
	if err != nil {
		return review.Review{}, err
	}
	b.State, b.Maker, b.Failure = prisoner.BatchInReview, tx.Actor.Ref, phrase.Message{}
	if err := saveBatch(ctx, tx, &b); err != nil {
		return review.Review{}, err
	}
	return BatchReview.Request(ctx, tx, tx.CallerID(key), proposal, sealedRows{Batch: b.ID, Digest: b.Digest})
}

// DescribeBatch says what a reviewer of the batch is shown.
func DescribeBatch(ctx context.Context, tx *db.Tx, b prisoner.Batch) (reviewdb.Proposal, error) {
	split, err := SplitBatch(ctx, tx, b)
	if err != nil {
		return reviewdb.Proposal{}, err
	}
	content := review.Content{
		Title: phrase.Say("{0}: {1}", b.Kind, b.Title), Link: "/batches/" + b.ID.String(),
		Warnings: split.Warnings(),
	}
	if err := describeSource(ctx, tx, b, &content); err != nil {
		return reviewdb.Proposal{}, err
	}
	content.Facts = append(append(content.Facts, phrase.Is("To be posted", b.Good.Say())), split.Facts()...)
	if len(b.Wings) > 0 {
		content.Facts = append(content.Facts, phrase.Is("Wing", access.SayWings(b.Wings)))
	}
	if b.LeftOut.Count > 0 {
		content.Warnings = append(content.Warnings, phrase.Say("Left out on purpose: {0}.", b.LeftOut.Say()))
	}
	if err := describeRepeats(ctx, tx, b.ID, &content); err != nil {
		return reviewdb.Proposal{}, err
	}
	if err := describeLeavers(ctx, tx, b, &content); err != nil {
		return reviewdb.Proposal{}, err
	}
	// Adjustments may cancel out, so their weight is what they move either way.
	moved, err := db.One[prisoner.LineSum](ctx, tx, `
		select count(*), coalesce(sum(abs(amount)), 0)::bigint from batch_lines where batch_id = $1 and problem = '' and not left_out`, b.ID)
	if err != nil {
		return reviewdb.Proposal{}, err
	}
	if b.Kind == prisoner.Adjustments {
		given := (moved.Total + b.Good.Total) / 2
		content.Facts = append(content.Facts, phrase.Is("Given to prisoners", given.Grouped()), phrase.Is("Taken from prisoners", (moved.Total-given).Grouped()))
	}
	twins, err := TwinBatches(ctx, tx, b)
	if err != nil {
		return reviewdb.Proposal{}, err
	}
	content.Warnings = append(content.Warnings, db.Map(twins, func(twin prisoner.Batch) phrase.Message { return b.WarnOfTwin(twin, tx.Zone) })...)
	return reviewdb.Proposal{Subject: AboutBatch(b.ID), Amount: moved.Total, Content: content}, nil
}

// describeLeavers says what goes to closed accounts, where it waits for a claim.
func describeLeavers(ctx context.Context, tx *db.Tx, b prisoner.Batch, content *review.Content) error {
	if !b.Kind.Derived() {
		return nil
	}
	kept, err := db.One[prisoner.LineSum](ctx, tx, `
		select count(*), coalesce(sum(amount), 0)::bigint from batch_lines l
		where batch_id = $1 and problem = '' and not left_out and (select status from accounts where id = l.account_id) = 'closed'`, b.ID)
	if kept.Count > 0 {
		content.Facts = append(content.Facts, phrase.Is("Kept unclaimed for those who have left", kept.Say()))
	}
	return err
}

// describeSource says where the amounts come from.
func describeSource(ctx context.Context, tx *db.Tx, b prisoner.Batch, content *review.Content) error {
	if b.FileName != "" {
		content.Facts = append(content.Facts, phrase.Is("File", b.FileName))
	}
	switch b.Kind {
	case prisoner.Interest:
		warnings, err := warnOfFees(ctx, tx, b)
		content.Facts, content.Warnings = append(content.Facts, phrase.Is("Interest to share", b.File().Total)), append(content.Warnings, warnings...)
		return err
	case prisoner.Refunds:
		order, err := describeOrder(ctx, tx, b.Order)
		content.Facts = append(content.Facts, order)
		return err
	default:
		content.Facts = append(content.Facts, phrase.Is("For the month", b.Month(tx.Day)), phrase.Is("Control figures", b.Control.Say()))
		return nil
	}
}

func approveBatch(ctx context.Context, tx *db.Tx, _ review.Review, rows sealedRows) error {
	b, err := lockBatchIn(ctx, tx, rows.Batch, prisoner.BatchInReview)
	if err != nil {
		return err
	}
	if !bytes.Equal(b.Digest, rows.Digest) {
		return prisoner.ErrBatchTampered
	}
	if err := checkPostable(ctx, tx, b); err != nil {
		return err
	}
	if err := acceptRepeats(ctx, tx, b.ID); err != nil {
		return err
	}
	b.State = prisoner.BatchPosting
	return enqueueBatch(ctx, tx, b)
}

// enqueueBatch saves a batch that has been approved, and leaves the rest to the job.
func enqueueBatch(ctx context.Context, tx *db.Tx, b prisoner.Batch) error {
	if err := saveBatch(ctx, tx, &b); err != nil {
		return err
	}
	return tx.Enqueue(ctx, jobargs.WorkBatch{Institution: tx.Institution(), Batch: b.ID})
}

// checkPostable refuses a batch unless the lines of its digest, all of them and no
// others, could be posted now.
func checkPostable(ctx context.Context, tx *db.Tx, b prisoner.Batch) error {
	funding, err := BatchFunding(ctx, tx, b)
	if err != nil {
		return err
	}
	if obstacles := b.Obstacles(funding); len(obstacles) > 0 {
		return obstacles[0]
	}
	lines, err := sealedLines(ctx, tx, b)
	if err != nil {
		return err
	}
	now := b
	if err := checkLines(ctx, tx, &now, lines); err != nil {
		return err
	}
	if err := prisoner.CheckStillGood(lines); err != nil {
		return err
	}
	if !bytes.Equal(now.Digest, b.Digest) {
		return fault.Conflict("batch_changed", "The share held as the release reserve has changed since the batch was checked.")
	}
	return nil
}

// sealedLines returns the good lines, if they are still those of the batch's digest.
func sealedLines(ctx context.Context, tx *db.Tx, b prisoner.Batch) ([]prisoner.BatchLine, error) {
	lines, err := storedLines(ctx, tx, b.ID, LineFilter{Group: prisoner.GoodLines}, 0, prisoner.MaxBatchLines)
	if err != nil {
		return nil, err
	}
	if !bytes.Equal(b.DigestOf(lines), b.Digest) {
		return nil, prisoner.ErrBatchTampered
	}
	return lines, nil
}
