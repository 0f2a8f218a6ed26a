package batchdb

import (
	"context"
	"slices"

	"bursar/db"
	"bursar/domain/batch"
	"bursar/domain/fault"
	"bursar/domain/phrase"
	"bursar/domain/ref"
)

// Seen is a draft in the version that the clerk looked at.
type Seen struct {
	ID      ref.ID
	Version int
}

var errChanged = fault.Conflict("batch_changed", "The batch has changed since you looked at it. Go back to it and look again.")

func lockDraft(ctx context.Context, tx *db.Tx, seen Seen) (batch.Batch, error) {
	b, err := lockIn(ctx, tx, seen.ID, batch.Draft)
	if err == nil && b.Version != seen.Version {
		err = errChanged
	}
	return b, err
}

// LeaveOut keeps the lines with these Nos from being posted, on purpose. With none it takes every bad one.
func LeaveOut(ctx context.Context, tx *db.Tx, seen Seen, rows []int, reason string) (batch.Batch, error) {
	b, err := lockDraft(ctx, tx, seen)
	if err != nil {
		return b, err
	}
	if err := fault.RequireText("reason", reason, batch.MaxTitleLength); err != nil {
		return b, err
	}
	var left batch.Sum
	b, err = revise(ctx, tx, b, func(line *batch.Line) {
		if !line.LeftOut && (slices.Contains(rows, line.No) || len(rows) == 0 && !line.Good()) {
			line.Repeats, line.Confirmed = "", ""
			line.LeftOut, left.Count, left.Total = true, left.Count+1, left.Total+line.Amount
		}
	})
	if err == nil && left.Count == 0 {
		err = fault.Invalid("no_rows", "There is no such row to leave out.")
	}
	tx.Audit(About(b.ID), "batch.rows_left_out", phrase.Say("Left out {0}: {1}", left.Say(), reason))
	return b, err
}

// PutBack takes every row that was left out back into a draft.
func PutBack(ctx context.Context, tx *db.Tx, id ref.ID) (batch.Batch, error) {
	b, err := lockIn(ctx, tx, id, batch.Draft)
	if err != nil {
		return b, err
	}
	tx.Audit(About(id), "batch.rows_put_back", phrase.Say("Put back {0}.", b.LeftOut.Say()))
	return revise(ctx, tx, b, func(line *batch.Line) { line.LeftOut = false })
}

// CorrectControl replaces a draft's control figures. The timeline keeps the old ones.
func CorrectControl(ctx context.Context, tx *db.Tx, seen Seen, control batch.Sum, reason string) error {
	b, err := lockDraft(ctx, tx, seen)
	if err != nil {
		return err
	}
	if err := fault.RequireText("reason", reason, batch.MaxTitleLength); err != nil {
		return err
	}
	tx.Audit(About(b.ID), "batch.control_corrected", phrase.Say("Control figures changed from {0} to {1}: {2}", b.Control.Say(), control.Say(), reason))
	b.Control = control
	return save(ctx, tx, &b)
}

// Discard ends a draft that will not be posted.
func Discard(ctx context.Context, tx *db.Tx, id ref.ID) error {
	b, err := lockIn(ctx, tx, id, batch.Draft)
	if err != nil {
		return err
	}
	b.State = batch.Discarded
	tx.Audit(About(id), "batch.discarded", phrase.Say(b.State.Label()))
	return save(ctx, tx, &b)
}
