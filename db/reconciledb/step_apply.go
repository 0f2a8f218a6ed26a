package reconciledb

import (
	"context"
	"slices"

	"bursar/db"
	"bursar/db/depositdb"
	"bursar/db/discrepancydb"
	"bursar/db/ledgerdb"
	"bursar/db/payoutdb"
	"bursar/db/receiptdb"
	"bursar/db/statementdb"
	"bursar/domain/discrepancy"
	"bursar/domain/fault"
	"bursar/domain/phrase"
	"bursar/domain/reconcile"
	"bursar/domain/ref"
	"bursar/domain/statement"
)

// perPosting bounds the memory that a long statement takes.
const perPosting = 5000

// applyEach carries out steps that stand alone. The lines of one that the books
// refuse are held, as a discrepancy of the kind, and the rest go on.
func (w *work) applyEach(ctx context.Context, steps []reconcile.Step, kind discrepancy.Kind) error {
	for chunk := range slices.Chunk(steps, perPosting) {
		if err := w.applyOrHalve(ctx, chunk, kind); err != nil {
			return err
		}
	}
	return nil
}

// applyOrHalve tries the steps at once, and narrows down on any that is refused.
func (w *work) applyOrHalve(ctx context.Context, steps []reconcile.Step, kind discrepancy.Kind) error {
	all := reconcile.Join(steps...)
	err := w.tx.Try(ctx, func(tx *db.Tx) error { return apply(ctx, tx, all) })
	refusal, refused := fault.As(err)
	switch {
	case !refused:
		w.noteRepairs(all)
		return err
	case len(steps) > 1:
		if err := w.applyOrHalve(ctx, steps[:len(steps)/2], kind); err != nil {
			return err
		}
		return w.applyOrHalve(ctx, steps[len(steps)/2:], kind)
	}
	for _, explanation := range all.Explanations {
		line := explanation.Line
		w.held = append(w.held, reconcile.Unbooked(line, kind, phrase.Say("The line of {0} on {1} cannot be posted. {2}", line.Amount, line.BookedOn, refusal.Message)))
	}
	return nil
}

func (w *work) noteRepairs(done reconcile.Step) {
	if len(done.Settle) > 0 {
		w.repairs = append(w.repairs, phrase.Say("Settled {0|payout|payouts} in transit by the statement.", len(done.Settle)))
	}
	returns := 0
	for _, explanation := range done.Explanations {
		if explanation.As == statement.AsReturn && explanation.Line.Amount > 0 {
			returns++
		}
	}
	if returns > 0 {
		w.repairs = append(w.repairs, phrase.Say("Booked {0|return|returns} from the bank.", returns))
	}
}

func apply(ctx context.Context, tx *db.Tx, step reconcile.Step) error {
	for _, ending := range step.Settle {
		if err := payoutdb.SettleByLine(ctx, tx, ending.Payout, ending.Why); err != nil {
			return err
		}
	}
	for _, ending := range step.Fail {
		if err := payoutdb.FailByLine(ctx, tx, ending.Payout, ending.Why); err != nil {
			return err
		}
	}
	for orders := range slices.Chunk(step.Orders, perPosting) {
		results, err := ledgerdb.Post(ctx, tx, orders...)
		if err != nil {
			return err
		}
		for _, result := range results {
			// A line must never be explained by money that was posted for another.
			if result.Replayed {
				return fault.Conflict("already_posted", "Transaction {0} has already been posted for this.", result.ID.Short())
			}
		}
	}
	for _, received := range step.Received {
		if err := receive(ctx, tx, received); err != nil {
			return err
		}
	}
	if err := statementdb.Record(ctx, tx, step.Explanations...); err != nil {
		return err
	}
	if err := lossTable.Insert(ctx, tx, step.Borne); err != nil {
		return err
	}
	if err := confirmPaid(ctx, tx, step); err != nil {
		return err
	}
	if err := discrepancydb.Close(ctx, tx, phrase.Say("The bank has sent the money back."), step.Closes...); err != nil {
		return err
	}
	return discrepancydb.Open(ctx, tx, step.Opens...)
}

func receive(ctx context.Context, tx *db.Tx, r reconcile.Received) error {
	if err := receiptdb.Receive(ctx, tx, r.Receipt, r.Credit, r.BookedOn); err != nil || r.FromSuspense == 0 {
		return err
	}
	return depositdb.TakenBy(ctx, tx, r.FromSuspense, r.Credit, reconcile.Expected(r.Receipt).What)
}

// confirmPaid tells the channel of lines for payouts that had succeeded and were still doubted.
func confirmPaid(ctx context.Context, tx *db.Tx, step reconcile.Step) error {
	var paid []ref.ID
	for _, explanation := range step.Explanations {
		if explanation.As == statement.AsPayout {
			paid = append(paid, db.Map(explanation.Links, func(link statement.Link) ref.ID { return link.Transaction })...)
		}
	}
	if len(paid) == 0 {
		return nil
	}
	doubted, err := db.Values[ref.ID](ctx, tx, `
		select distinct t.id from discrepancies d join transactions t on t.id = d.transaction_id
		where d.transaction_id = any($1) and d.closed_at is null and t.kind = 'payout' and t.state in ('success', 'reversed')`, db.IDs(paid))
	for _, id := range doubted {
		if err := payoutdb.SettleByLine(ctx, tx, id, phrase.Say("The statement shows the payout.")); err != nil {
			return err
		}
	}
	return err
}

var lossTable = db.Table[reconcile.Borne]{Name: "payout_losses", Columns: []db.Column[reconcile.Borne]{
	db.ID("transaction_id", func(b *reconcile.Borne) ref.ID { return b.Debit }),
	db.ID("payout_id", func(b *reconcile.Borne) ref.ID { return b.Payout }),
}}
