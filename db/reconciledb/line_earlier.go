package reconciledb

import (
	"context"
	"fmt"

	"github.com/jackc/pgx/v5"

	"bursar/db"
	"bursar/db/statementdb"
	"bursar/domain/fault"
	"bursar/domain/ledger"
	"bursar/domain/match"
	"bursar/domain/phrase"
	"bursar/domain/reconcile"
)

// weighEarlier weighs some of the lines that were booked before clues were kept, and keeps those
// that would not be booked so now for staff to check. It changes nothing in the books.
func (w *work) weighEarlier(ctx context.Context) error {
	ids, err := db.Values[int64](ctx, w.tx,
		`select line_id from earlier_lines where bank_account_id = $1 and doubt is null order by line_id limit $2`, w.bank.ID, perPosting)
	if err != nil || len(ids) == 0 {
		return err
	}
	lines, err := statementdb.LinesWhere(ctx, w.tx, `l.id = any($2) and l.why = ''`, ids)
	if err != nil {
		return err
	}
	doubts, err := w.doubts(ctx, lines, (*match.Matcher).Unproven)
	if err != nil {
		return fmt.Errorf("weigh the lines of earlier releases: %w", err)
	}
	var batch pgx.Batch
	for line, doubt := range doubts {
		batch.Queue(`update earlier_lines set doubt = $2 where line_id = $1`, line, doubt)
	}
	batch.Queue(`delete from earlier_lines where line_id = any($1) and doubt is null`, ids)
	if err := w.tx.Send(ctx, &batch); err != nil || len(ids) < perPosting {
		return err
	}
	return w.queueRun(ctx)
}

// toCheck leaves out a line that has been undone or matched again since.
const toCheck = ` from earlier_lines e join statement_lines l on l.id = e.line_id
	where e.institution_id = $1 and e.doubt is not null and l.why = '' and l.round = 0 `

// Earlier is a line that an earlier release booked on less evidence than is now asked for.
type Earlier struct {
	reconcile.LineOutcome
	match.Doubt
}

// ListEarlier returns up to limit such lines that nobody has checked yet, with ids above the given one.
func ListEarlier(ctx context.Context, tx *db.Tx, after int64, limit int) ([]Earlier, error) {
	type row struct {
		Line  int64
		Doubt match.Doubt
	}
	rows, err := db.All[row](ctx, tx, `select e.line_id, e.doubt`+toCheck+`and e.line_id > $2 order by e.line_id limit $3`, tx.Institution(), after, limit)
	if err != nil {
		return nil, err
	}
	outcomes, err := statementdb.Outcomes(ctx, tx, db.Map(rows, func(r row) int64 { return r.Line })...)
	if err != nil {
		return nil, err
	}
	earlier := make([]Earlier, len(outcomes))
	for i := range outcomes {
		earlier[i] = Earlier{outcomes[i], rows[i].Doubt}
	}
	return earlier, nil
}

// CountEarlier counts the lines that ListEarlier has.
func CountEarlier(ctx context.Context, tx *db.Tx) (int, error) {
	return db.Value[int](ctx, tx, `select count(*)`+toCheck, tx.Institution())
}

// ConfirmEarlier takes lines off that list, because the actor has found them rightly booked.
func ConfirmEarlier(ctx context.Context, tx *db.Tx, lines []int64, how string) error {
	if err := fault.RequireText("reason", how, ledger.MaxTextLength); err != nil {
		return err
	}
	confirmed, err := db.Values[int64](ctx, tx, `
		delete from earlier_lines where institution_id = $1 and line_id = any($2) and doubt is not null returning line_id`, tx.Institution(), lines)
	if err != nil {
		return err
	}
	for _, id := range confirmed {
		tx.Audit(statementdb.AboutLine(id), "statement_line.confirmed", phrase.Say("Checked, and rightly booked: {0}", how))
	}
	return nil
}
