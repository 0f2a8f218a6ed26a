package payoutdb

import (
	"context"

	"bursar/db"
	"bursar/domain/fault"
	"bursar/domain/payout"
	"bursar/domain/phrase"
	"bursar/domain/ref"
)

// ResultPreview is a result file, judged against its batch as that now stands.
type ResultPreview struct {
	Result payout.ResultFile
	File   payout.File
	payout.ResultJudgement
}

// PreviewResult says what ApplyResult would do.
func PreviewResult(ctx context.Context, tx *db.Tx, id ref.ID) (ResultPreview, error) {
	return judgeResult(ctx, tx, id, GetFile)
}

func judgeResult(ctx context.Context, tx *db.Tx, id ref.ID, read func(context.Context, *db.Tx, ref.ID) (payout.File, error)) (ResultPreview, error) {
	result, err := GetResult(ctx, tx, id)
	if err != nil {
		return ResultPreview{}, err
	}
	file, err := read(ctx, tx, result.File)
	if err != nil {
		return ResultPreview{}, err
	}
	rows, err := payout.ReadResult(result.Data, file.Layout, result.Options)
	if err != nil {
		return ResultPreview{}, err
	}
	return ResultPreview{Result: result.ResultFile, File: file, ResultJudgement: file.Judge(rows)}, nil
}

// ApplyResult acts on a result file, once. What the bank paid succeeds. What it reports as
// failed goes to one review, and stays in transit until that is approved.
func ApplyResult(ctx context.Context, tx *db.Tx, id ref.ID) (ResultPreview, error) {
	applied, err := judgeResult(ctx, tx, id, lockFile)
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
	var failed []payout.ResultFinding
	for _, finding := range applied.Findings {
		if finding.Effect == payout.ResultReleases {
			failed = append(failed, finding)
		} else if err := applyFinding(ctx, tx, finding, applied.Result.Name); err != nil {
			return applied, fault.At(phrase.Say("Row {0}", finding.Number), err)
		}
	}
	paid, _ := applied.Sum(payout.ResultSettles)
	tx.Audit(AboutFile(applied.File.ID), "payout_file.result_applied",
		phrase.Say("Applied the result file {0}: {1} paid, {2} reported as failed.", applied.Result.Name, paid, len(failed)))
	if len(failed) == 0 {
		return applied, nil
	}
	return applied, requestRelease(ctx, tx, applied, failed)
}

func applyFinding(ctx context.Context, tx *db.Tx, finding payout.ResultFinding, source string) error {
	if finding.Line == nil {
		return nil
	}
	p := &finding.Line.Payout
	switch finding.Effect {
	case payout.ResultSettles:
		return Succeed(ctx, tx, p, resultSays(source, finding.Words))
	case payout.ResultContradicts:
		return RecordContradiction(ctx, tx, p, finding.Status == payout.RowPaid, finding.Why)
	case payout.ResultDoubts:
		if !p.State.InTransit() {
			return openDoubt(ctx, tx, p, paidWithDoubt, finding.Why)
		}
		// An earlier report of failure is no longer enough to give the money back on.
		if _, err := tx.Exec(ctx, `update payout_file_lines set review_id = null where payout_id = $1`, p.ID); err != nil {
			return err
		}
		return MarkUnknown(ctx, tx, p, finding.Why)
	case payout.ResultChangesNothing:
		tx.Audit(About(p.ID), "payout.reported", resultSays(source, finding.Words))
	}
	return nil
}

func resultSays(source, words string) phrase.Message {
	return phrase.Say("The bank’s result file {0} says “{1}”.", source, words)
}
