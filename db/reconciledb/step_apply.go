package reconciledb

import (
	"cmp"
	"context"
	"iter"
	"slices"

	"bursar/db"
	"bursar/db/discrepancydb"
	"bursar/db/ledgerdb"
	"bursar/db/payoutdb"
	"bursar/db/prisonerdb"
	"bursar/db/reviewdb"
	"bursar/db/statementdb"
	"bursar/domain/fault"
	"bursar/domain/ledger"
	"bursar/domain/match"
	"bursar/domain/phrase"
	"bursar/domain/ref"
	"bursar/domain/statement"
)

// perPosting bounds the memory that a long statement takes. Each posting locks and rewrites
// its accounts, so fewer are quicker.
const perPosting = 25_000

// applyAll carries out steps in their order. Where the books refuse one, its lines wait and the rest go on.
func (w *work) applyAll(ctx context.Context, matcher *match.Matcher, steps iter.Seq[match.Step]) error {
	var run []match.Step
	flush := func() error {
		apply := w.applyOrHalve
		if run[0].StandsAlone() {
			apply = w.applyEach
		}
		instead, err := apply(ctx, matcher, run)
		if err != nil {
			return err
		}
		run = run[:0]
		return w.applyAll(ctx, matcher, slices.Values(instead))
	}
	for step := range steps {
		w.held = append(w.held, step.Held...)
		if len(step.Explanations)+len(step.Reworded) == 0 {
			continue
		}
		if len(run) == perPosting || len(run) > 0 && run[0].StandsAlone() != step.StandsAlone() {
			if err := flush(); err != nil {
				return err
			}
		}
		run = append(run, step)
	}
	if len(run) == 0 {
		return nil
	}
	return flush()
}

// applyEach carries out steps that stand alone, and returns what stands in for those that are refused.
func (w *work) applyEach(ctx context.Context, matcher *match.Matcher, steps []match.Step) (instead []match.Step, err error) {
	orders := make([]ledger.Order, 0, len(steps))
	for i := range steps {
		orders = append(orders, steps[i].Orders...)
	}
	outcomes, err := ledgerdb.PostEach(ctx, w.tx, orders...)
	if err != nil {
		return nil, err
	}
	done := match.Step{Explanations: make([]statement.Explanation, 0, len(steps))}
	for _, step := range steps {
		var refusal *fault.Error
		if len(step.Orders) > 0 {
			refusal, outcomes = cmp.Or(outcomes[0].Refusal, checkNew(outcomes[0].Result)), outcomes[1:]
		}
		if refusal == nil {
			done.Add(step)
		} else {
			instead = append(instead, matcher.Refused(step, refusal.Message)...)
		}
	}
	w.noteRepairs(done)
	return instead, record(ctx, w.tx, done)
}

// applyOrHalve tries the steps at once, and narrows down on any that is refused.
func (w *work) applyOrHalve(ctx context.Context, matcher *match.Matcher, steps []match.Step) (instead []match.Step, err error) {
	var all match.Step
	for _, step := range steps {
		all.Add(step)
	}
	err = w.tx.Try(ctx, func(tx *db.Tx) error { return apply(ctx, tx, all) })
	refusal, refused := fault.As(err)
	switch {
	case err == nil:
		w.noteRepairs(all)
		return nil, nil
	case !refused:
		return nil, err
	case len(steps) == 1:
		return matcher.Refused(steps[0], refusal.Message), nil
	}
	for _, half := range [][]match.Step{steps[:len(steps)/2], steps[len(steps)/2:]} {
		more, err := w.applyOrHalve(ctx, matcher, half)
		if err != nil {
			return nil, err
		}
		instead = append(instead, more...)
	}
	return instead, nil
}

// checkNew refuses a replay, since a line must never be explained by money that was posted for another.
func checkNew(result ledger.Result) *fault.Error {
	if result.Replayed {
		return fault.Conflict("already_posted", "Transaction {0} has already been posted for this.", result.ID.Short())
	}
	return nil
}

func (w *work) noteRepairs(done match.Step) {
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

// apply carries out a step, or refuses.
func apply(ctx context.Context, tx *db.Tx, step match.Step) error {
	if err := endPayouts(ctx, tx, step); err != nil {
		return err
	}
	if err := post(ctx, tx, step); err != nil {
		return err
	}
	return record(ctx, tx, step)
}

// record does the rest of a step whose orders have been posted.
func record(ctx context.Context, tx *db.Tx, step match.Step) error {
	for _, part := range []func(context.Context, *db.Tx, match.Step) error{updateRecords, payoutdb.FollowBooking, explainLines, confirmPaid} {
		if err := part(ctx, tx, step); err != nil {
			return err
		}
	}
	if err := discrepancydb.Close(ctx, tx, phrase.Say("Its statement line has been explained."), step.Closes...); err != nil {
		return err
	}
	return discrepancydb.Open(ctx, tx, step.Opens...)
}

func endPayouts(ctx context.Context, tx *db.Tx, step match.Step) error {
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
	return nil
}

func post(ctx context.Context, tx *db.Tx, step match.Step) error {
	if err := leaveSuspense(ctx, tx, step.Leaving); err != nil {
		return err
	}
	for orders := range slices.Chunk(step.Orders, perPosting) {
		results, err := ledgerdb.Post(ctx, tx, orders...)
		if err != nil {
			return err
		}
		for _, result := range results {
			if refusal := checkNew(result); refusal != nil {
				return refusal
			}
		}
	}
	return nil
}

// updateRecords keeps receipts and losses in step with what was posted and undone.
func updateRecords(ctx context.Context, tx *db.Tx, step match.Step) error {
	for _, r := range step.Received {
		if err := statementdb.MarkReceived(ctx, tx, r.Receipt, r.Credit, r.BookedOn); err != nil {
			return err
		}
		if err := prisonerdb.ShareReceipt(ctx, tx, r.Receipt, r.Credit); err != nil {
			return err
		}
	}
	if len(step.Undone) > 0 {
		if err := statementdb.ReopenReceipts(ctx, tx, step.Undone); err != nil {
			return err
		}
		if _, err := tx.Exec(ctx, `delete from payout_losses where transaction_id = any($1)`, db.IDs(step.Undone)); err != nil {
			return err
		}
	}
	if len(step.Borne) == 0 {
		return nil
	}
	source, columns := lossTable.Source(step.Borne)
	_, err := tx.Exec(ctx, `insert into payout_losses select * from `+source+` on conflict do nothing`, columns...)
	return err
}

func explainLines(ctx context.Context, tx *db.Tx, step match.Step) error {
	if err := statementdb.Record(ctx, tx, step.Explanations...); err != nil {
		return err
	}
	if err := suspend(ctx, tx, step.Suspended); err != nil {
		return err
	}
	if err := rewordCredits(ctx, tx, step.Reworded); err != nil {
		return err
	}
	var known []db.Subject
	for i := range step.Explanations {
		if line := &step.Explanations[i].Line; !line.Fresh {
			known = append(known, statementdb.AboutLine(line.ID))
		}
	}
	if len(known) == 0 {
		return nil
	}
	return reviewdb.Void(ctx, tx, phrase.Say("Its statement line has been explained."), known...)
}

// confirmPaid tells the channel of lines for payouts that had succeeded and were still doubted.
func confirmPaid(ctx context.Context, tx *db.Tx, step match.Step) error {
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
	if err != nil {
		return err
	}
	for _, id := range doubted {
		if err := payoutdb.SettleByLine(ctx, tx, id, phrase.Say("The statement shows the payout.")); err != nil {
			return err
		}
	}
	return nil
}

var lossTable = db.Table[match.Borne]{Name: "payout_losses", Columns: []db.Column[match.Borne]{
	db.ID("transaction_id", func(b *match.Borne) ref.ID { return b.Debit }),
	db.ID("payout_id", func(b *match.Borne) ref.ID { return b.Payout }),
}}
