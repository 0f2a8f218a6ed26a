package reconciledb

import (
	"context"
	"time"

	"bursar/db"
	"bursar/db/ledgerdb"
	"bursar/db/payoutdb"
	"bursar/db/statementdb"
	"bursar/domain/calendar"
	"bursar/domain/ledger"
	"bursar/domain/phrase"
	"bursar/domain/reconcile"
	"bursar/domain/statement"
)

// RoundEnded is called once Farm has given a pull, a balance and another whole pull.
// It takes the reading as the bank's figure if it can be relied on, and queues a run.
func RoundEnded(ctx context.Context, tx *db.Tx, id ledger.BankAccountID) error {
	bank, err := ledgerdb.LockBankAccount(ctx, tx, id)
	if err != nil {
		return err
	}
	w := &work{tx: tx, bank: bank}
	if err := w.queueRun(ctx); err != nil {
		return err
	}
	readings, err := statementdb.Readings(ctx, tx, id, 1)
	if err != nil || len(readings) == 0 {
		return err
	}
	distrust, err := w.distrust(ctx, readings[0])
	if err != nil {
		return err
	}
	_, err = tx.Exec(ctx, `update reconciliation_states set distrust = $2, read_at = case when $3 then $4 else read_at end where bank_account_id = $1`,
		id, distrust, distrust.IsZero(), readings[0].At)
	return err
}

func (w *work) distrust(ctx context.Context, reading statement.Reading) (phrase.Message, error) {
	// Older lines that turn up now are in the balance, whichever pull brought them.
	recent, err := w.linesFrom(ctx, calendar.Of(reading.At, w.tx.Zone)-1)
	if err != nil {
		return phrase.Message{}, err
	}
	unseen, err := payoutdb.Unseen(ctx, w.tx, w.bank.ID)
	if err != nil {
		return phrase.Message{}, err
	}
	return reconcile.DistrustReading(w.bank, reading, recent, unseen, w.tx.Zone), nil
}

// Distrust says why a bank account's latest reading was not used, or nothing.
func Distrust(ctx context.Context, tx *db.Tx, bank ledger.BankAccountID) (phrase.Message, error) {
	return db.Value[phrase.Message](ctx, tx, `select coalesce((select distrust from reconciliation_states where bank_account_id = $1), '{}')`, bank)
}

// lastYear is later than any statement.
const lastYear = 9999

// figure returns the bank's latest balance.
func (w *work) figure(ctx context.Context) (reconcile.Figure, error) {
	return w.figureThrough(ctx, calendar.Date(lastYear, time.January, 1), `read_at = (select read_at from reconciliation_states where bank_account_id = $1)`)
}

// figureOn returns the bank's last balance up to the end of a day. A reading counts if a run relied on it.
func (w *work) figureOn(ctx context.Context, day calendar.Day) (reconcile.Figure, error) {
	return w.figureThrough(ctx, day, `read_at = (select figure_read_at from reconciliations
		where bank_account_id = $1 and figure_day <= $2 and figure_read_at is not null order by id desc limit 1)`, day)
}

// figureThrough returns the later of the statements' balance up to a day, and the reading that meets a condition.
func (w *work) figureThrough(ctx context.Context, day calendar.Day, reading string, args ...any) (reconcile.Figure, error) {
	stated, err := statementdb.LastFigure(ctx, w.tx, w.bank, day)
	if err != nil {
		return reconcile.Figure{}, err
	}
	readings, err := statementdb.ReadingsWhere(ctx, w.tx, w.bank.ID, reading, args...)
	if err != nil || len(readings) == 0 {
		return reconcile.Figure{Figure: stated}, err
	}
	clock, err := statementdb.Clock(ctx, w.tx, w.bank.ID)
	if err != nil {
		return reconcile.Figure{}, err
	}
	read := reconcile.FigureOf(readings[0], clock)
	if stated.Day != read.Day {
		return reconcile.Latest(stated, read, nil, statement.Coverage{}), nil
	}
	after, err := w.linesAfter(ctx, read)
	if err != nil {
		return read, err
	}
	coverage, err := statementdb.Coverage(ctx, w.tx, w.bank)
	if err != nil {
		return reconcile.Figure{}, err
	}
	return reconcile.Latest(stated, read, after, coverage), nil
}

// linesAfter returns the movements that the figure does not include.
func (w *work) linesAfter(ctx context.Context, figure reconcile.Figure) (after []statement.Stored, err error) {
	lines, err := w.linesFrom(ctx, figure.Day)
	if err != nil {
		return nil, err
	}
	for _, line := range lines {
		if !figure.Includes(line, w.tx.Zone) {
			after = append(after, line)
		}
	}
	return after, nil
}

func (w *work) linesFrom(ctx context.Context, day calendar.Day) ([]statement.Stored, error) {
	return statementdb.LinesWhere(ctx, w.tx, `l.bank_account_id = $2 and l.booked_on >= $3
		and l.status not in ('duplicate', 'withdrawn', 'before_opening', 'no_money') order by l.booked_on, l.position`, w.bank.ID, day)
}
