package filedb

import (
	"context"

	"bursar/db"
	"bursar/db/payoutdb"
	"bursar/domain/fault"
	"bursar/domain/payoutfile"
	"bursar/domain/phrase"
	"bursar/domain/ref"
)

// Preview is a result file, judged against its batch as that now stands.
type Preview struct {
	Result payoutfile.Result
	File   payoutfile.File
	payoutfile.Judgement
}

// PreviewResult says what Apply would do.
func PreviewResult(ctx context.Context, tx *db.Tx, id ref.ID) (Preview, error) {
	return judge(ctx, tx, id, Get)
}

func judge(ctx context.Context, tx *db.Tx, id ref.ID, read func(context.Context, *db.Tx, ref.ID) (payoutfile.File, error)) (Preview, error) {
	result, err := Result(ctx, tx, id)
	if err != nil {
		return Preview{}, err
	}
	file, err := read(ctx, tx, result.File)
	if err != nil {
		return Preview{}, err
	}
	rows, err := payoutfile.ReadResult(result.Data, file.Layout, result.Options)
	return Preview{Result: result.Result, File: file, Judgement: file.Judge(rows)}, err
}

// Apply acts on a result file, once. What the bank paid succeeds. What it reports as
// failed goes to one review, and stays in transit until that is approved.
func Apply(ctx context.Context, tx *db.Tx, id ref.ID) (Preview, error) {
	applied, err := judge(ctx, tx, id, lock)
	if err != nil {
		return applied, err
	}
	marked, err := tx.Exec(ctx, `update payout_file_results set applied_at = $2 where id = $1 and applied_at is null`, id, tx.Now)
	if err != nil {
		return applied, err
	}
	if marked.RowsAffected() == 0 {
		return applied, fault.Conflict("already_applied", "This result file has already been applied.")
	}
	var failed []payoutfile.Finding
	for _, finding := range applied.Findings {
		if finding.Effect == payoutfile.Release {
			failed = append(failed, finding)
		} else if err := act(ctx, tx, finding, applied.Result.Name); err != nil {
			return applied, fault.At(phrase.Say("Row {0}", finding.Number), err)
		}
	}
	paid, _ := applied.Sum(payoutfile.Settle)
	tx.Audit(About(applied.File.ID), "payout_file.result_applied",
		phrase.Say("Applied the result file {0}: {1} paid, {2} reported as failed.", applied.Result.Name, paid, len(failed)))
	if len(failed) == 0 {
		return applied, nil
	}
	return applied, requestRelease(ctx, tx, applied, failed)
}

func act(ctx context.Context, tx *db.Tx, finding payoutfile.Finding, source string) error {
	if finding.Line == nil {
		return nil
	}
	p := &finding.Line.Payout
	switch finding.Effect {
	case payoutfile.Settle:
		return payoutdb.Succeed(ctx, tx, p, reported(source, finding.Words))
	case payoutfile.Contradict:
		return payoutdb.Contradicted(ctx, tx, p, finding.Status == payoutfile.Paid, finding.Why)
	case payoutfile.Doubt:
		if !p.State.InTransit() {
			return payoutdb.Doubt(ctx, tx, p, payoutdb.PaidWithDoubt, finding.Why)
		}
		// An earlier report of failure is no longer enough to give the money back on.
		if _, err := tx.Exec(ctx, `update payout_file_lines set review_id = null where payout_id = $1`, p.ID); err != nil {
			return err
		}
		return payoutdb.Unknown(ctx, tx, p, finding.Why)
	case payoutfile.Nothing:
		tx.Audit(payoutdb.Subject(p.ID), "payout.reported", reported(source, finding.Words))
	}
	return nil
}

func reported(source, words string) phrase.Message {
	return phrase.Say("The bank’s result file {0} says “{1}”.", source, words)
}
