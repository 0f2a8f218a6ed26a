package batchdb

import (
	"context"

	"bursar/db"
	"bursar/db/ledgerdb"
	"bursar/db/reviewdb"
	"bursar/domain/batch"
	"bursar/domain/fault"
	"bursar/domain/phrase"
	"bursar/domain/ref"
)

// Work posts or reverses an approved batch, whole, in the transaction that also
// changes its state. If the books refuse any line, none is posted and the batch goes
// back to the clerk with the reason. On any other batch it does nothing.
func Work(ctx context.Context, tx *db.Tx, id ref.ID) error {
	b, err := lock(ctx, tx, id)
	if err != nil || b.Broken || !b.State.Working() {
		return err
	}
	if tx, err = reviewdb.Carrying(ctx, tx, About(id)); err != nil {
		return err
	}
	step := post
	if b.State == batch.Reversing {
		step = reverse
	}
	err = tx.Try(ctx, func(tx *db.Tx) error { return step(ctx, tx, b) })
	refusal, refused := fault.As(err)
	if !refused || refusal.Kind == fault.KindUnavailable {
		return err
	}

	b.Failure = phrase.Say("Nothing was posted: {0}", refusal.Message)
	tx.Audit(About(id), "batch.refused", b.Failure)
	if b.State == batch.Reversing {
		b.State, b.Reason = batch.Posted, ""
		return save(ctx, tx, &b)
	}
	// Lines that were changed behind our back must not be judged and sealed anew.
	if refusal == batch.ErrTampered {
		b.State = batch.Discarded
		return save(ctx, tx, &b)
	}
	b.State = batch.Draft
	_, err = revise(ctx, tx, b, func(*batch.Line) {})
	return err
}

func post(ctx context.Context, tx *db.Tx, b batch.Batch) error {
	lines, err := sealedLines(ctx, tx, b)
	if err != nil {
		return err
	}
	if err := leaveOutRepeats(ctx, tx, b, lines); err != nil {
		return err
	}
	if err := checkUnrepeated(lines); err != nil {
		return err
	}
	orders, _, err := ordersOf(ctx, tx, b, lines)
	if err != nil {
		return err
	}
	if _, err := ledgerdb.Post(ctx, tx, orders...); err != nil {
		return err
	}
	b.State, b.PostedOn = batch.Posted, tx.Day
	tx.Audit(About(b.ID), "batch.posted", phrase.Say("Posted {0}.", b.Good.Say()))
	return save(ctx, tx, &b)
}
