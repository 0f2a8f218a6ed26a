package prisonerdb

import (
	"context"
	"slices"

	"bursar/db"
	"bursar/domain/fault"
	"bursar/domain/phrase"
	"bursar/domain/prisoner"
	"bursar/domain/ref"
)

// SeenBatch is a draft in the version that the clerk looked at.
type SeenBatch struct {
	ID      ref.ID
	Version int
}

var errBatchChanged = fault.Conflict("batch_changed", "The batch has changed since you looked at it. Go back to it and look again.")

func lockDraft(ctx context.Context, tx *db.Tx, seen SeenBatch) (prisoner.Batch, error) {
	b, err := lockBatchIn(ctx, tx, seen.ID, prisoner.BatchDraft)
	if err != nil {
		return prisoner.Batch{}, err
	}
	if b.Version != seen.Version {
		return prisoner.Batch{}, errBatchChanged
	}
	return b, nil
}

// LeaveOutLines keeps the lines with these Nos from being posted, on purpose. With none it takes every bad one.
func LeaveOutLines(ctx context.Context, tx *db.Tx, seen SeenBatch, rows []int, reason string) (prisoner.Batch, error) {
	b, err := lockDraft(ctx, tx, seen)
	if err != nil {
		return b, err
	}
	if err := fault.RequireText("reason", reason, prisoner.MaxTitleLength); err != nil {
		return b, err
	}
	var left prisoner.LineSum
	b, err = reviseBatch(ctx, tx, b, func(line *prisoner.BatchLine) {
		if !line.LeftOut && (slices.Contains(rows, line.No) || len(rows) == 0 && !line.Good()) {
			line.Repeats, line.Confirmed = "", ""
			line.LeftOut = true
			left.Add(line.Amount)
		}
	})
	if err != nil {
		return b, err
	}
	if left.Count == 0 {
		return b, fault.Invalid("no_rows", "There is no such row to leave out.")
	}
	tx.Audit(AboutBatch(b.ID), "batch.rows_left_out", phrase.Say("Left out {0}: {1}", left.Say(), reason))
	return b, nil
}

// PutBackLines takes every row that was left out back into a draft.
func PutBackLines(ctx context.Context, tx *db.Tx, id ref.ID) (prisoner.Batch, error) {
	b, err := lockBatchIn(ctx, tx, id, prisoner.BatchDraft)
	if err != nil {
		return b, err
	}
	tx.Audit(AboutBatch(id), "batch.rows_put_back", phrase.Say("Put back {0}.", b.LeftOut.Say()))
	return reviseBatch(ctx, tx, b, func(line *prisoner.BatchLine) { line.LeftOut = false })
}

// CorrectControl replaces a draft's control figures. The timeline keeps the old ones.
func CorrectControl(ctx context.Context, tx *db.Tx, seen SeenBatch, control prisoner.LineSum, reason string) error {
	b, err := lockDraft(ctx, tx, seen)
	if err != nil {
		return err
	}
	if err := fault.RequireText("reason", reason, prisoner.MaxTitleLength); err != nil {
		return err
	}
	tx.Audit(AboutBatch(b.ID), "batch.control_corrected", phrase.Say("Control figures changed from {0} to {1}: {2}", b.Control.Say(), control.Say(), reason))
	b.Control = control
	return saveBatch(ctx, tx, &b)
}

// DiscardBatch ends a draft that will not be posted.
func DiscardBatch(ctx context.Context, tx *db.Tx, id ref.ID) error {
	b, err := lockBatchIn(ctx, tx, id, prisoner.BatchDraft)
	if err != nil {
		return err
	}
	b.State = prisoner.BatchDiscarded
	tx.Audit(AboutBatch(id), "batch.discarded", phrase.Say(b.State.Label()))
	return saveBatch(ctx, tx, &b)
}
