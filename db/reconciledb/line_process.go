package reconciledb

import (
	"context"
	"fmt"

	"bursar/db"
	"bursar/db/discrepancydb"
	"bursar/db/statementdb"
	"bursar/domain/calendar"
	"bursar/domain/discrepancy"
	"bursar/domain/ledger"
	"bursar/domain/phrase"
	"bursar/domain/reconcile"
	"bursar/domain/statement"
)

// processLines follows any change to a locked bank account's lines from a day on. It reports the held ones,
// books what it can of the fresh and the waiting ones, checks the chain of statements, weighs again the
// booked lines of which more is now known, and queues a run. It returns the chain's gaps.
func processLines(ctx context.Context, tx *db.Tx, bank ledger.BankAccount, stored statementdb.Intake, from calendar.Day) ([]statement.Gap, error) {
	if err := discrepancydb.Open(ctx, tx, db.Map(stored.Held, reconcile.PossibleDuplicate)...); err != nil {
		return nil, err
	}
	w := &work{tx: tx, bank: bank}
	lines, err := w.bookWaiting(ctx, stored.Fresh)
	if err != nil {
		return nil, fmt.Errorf("explain the lines of %s: %w", bank.Number, err)
	}
	// Fresh lines get their rows as they are booked, and the chain is measured from rows.
	gaps, err := w.checkChain(ctx, from)
	if err != nil {
		return nil, fmt.Errorf("check the chain of statements of %s: %w", bank.Number, err)
	}
	if err := w.reportHeld(ctx, lines); err != nil {
		return nil, err
	}
	if err := w.doubtChanged(ctx, stored.Changed); err != nil {
		return nil, fmt.Errorf("weigh the booked lines of %s: %w", bank.Number, err)
	}
	return gaps, w.queueRun(ctx)
}

// checkChain keeps a discrepancy open for each gap in the chain of statements, and returns the gaps.
func (w *work) checkChain(ctx context.Context, from calendar.Day) ([]statement.Gap, error) {
	if err := statementdb.Rechain(ctx, w.tx, w.bank, from); err != nil {
		return nil, err
	}
	coverage, err := statementdb.Coverage(ctx, w.tx, w.bank)
	if err != nil {
		return nil, err
	}
	open, err := discrepancydb.Where(ctx, w.tx, `d.closed_at is null and d.bank_account_id = $2 and d.kind = $3`, w.bank.ID, discrepancy.StatementGap)
	if err != nil {
		return nil, err
	}
	findings := reconcile.Gaps(w.bank.ID, coverage.Gaps)
	filled := discrepancy.NoLongerFound(open, findings, reconcile.IsGap)
	if err := discrepancydb.Close(ctx, w.tx, phrase.Say("The missing lines have arrived."), filled...); err != nil {
		return nil, err
	}
	return coverage.Gaps, discrepancydb.Open(ctx, w.tx, findings...)
}
