package reconciledb

import (
	"context"
	"slices"

	"bursar/db"
	"bursar/db/ledgerdb"
	"bursar/domain/calendar"
	"bursar/domain/discrepancy"
	"bursar/domain/ledger"
	"bursar/domain/reconcile"
	"bursar/domain/statement"
)

// RunsAsAt reconciles, as at the end of a day and with all that is known by now, each bank account
// that was open then and has been reconciled. The runs have no items, and are not stored.
func RunsAsAt(ctx context.Context, tx *db.Tx, day calendar.Day) (map[ledger.BankAccountID]reconcile.Run, error) {
	banks, err := ledgerdb.BankAccounts(ctx, tx)
	if err != nil {
		return nil, err
	}
	runs, err := LatestRuns(ctx, tx)
	if err != nil {
		return nil, err
	}
	still, err := stillSince(ctx, tx, day)
	if err != nil {
		return nil, err
	}
	for _, bank := range banks {
		switch run, reconciled := runs[bank.ID]; {
		case !reconciled || bank.OpeningDate > day:
			delete(runs, bank.ID)
		case bank.Kind == ledger.Dedicated && still[bank.ID] && run.Day > day && run.Clean():
			// These may be thousands, and most stand as they stood.
			run.Figure.Day = min(run.Figure.Day, day)
			runs[bank.ID] = run
		default:
			if runs[bank.ID], err = (&work{tx: tx, bank: bank}).runAsAt(ctx, day); err != nil {
				return nil, err
			}
		}
	}
	return runs, nil
}

// stillSince returns the bank accounts where no money has come or gone after a day, in our books or the bank's.
func stillSince(ctx context.Context, tx *db.Tx, day calendar.Day) (map[ledger.BankAccountID]bool, error) {
	ids, err := db.Values[ledger.BankAccountID](ctx, tx, `
		select id from bank_accounts b where institution_id = $1
			and not exists (select from entries where bank_account_id = b.id and day > $2 and bank <> 0)
			and not exists (select from statement_lines where bank_account_id = b.id and booked_on > $2)`, tx.Institution(), day)
	still := make(map[ledger.BankAccountID]bool, len(ids))
	for _, id := range ids {
		still[id] = true
	}
	return still, err
}

func (w *work) runAsAt(ctx context.Context, day calendar.Day) (reconcile.Run, error) {
	figure, err := w.figureOn(ctx, day)
	if err != nil {
		return reconcile.Run{}, err
	}
	later, err := w.linesAfter(ctx, figure)
	if err != nil {
		return reconcile.Run{}, err
	}
	books, err := w.booksAgainst(ctx, figure, later)
	if err != nil {
		return reconcile.Run{}, err
	}
	past, err := db.One[reconcile.Past](ctx, w.tx, `
		select ((select coalesce(sum(book), 0) from accounts where bank_account_id = $1) - coalesce(sum(book), 0))::bigint,
			coalesce(sum(book) filter (where bank <> 0 and exists (select from transactions t where id = e.transaction_id and (kind = $3
				or kind = $4 and uncleared = 0 and not exists (select from line_links where transaction_id = t.id)))), 0)::bigint
		from entries e where bank_account_id = $1 and day > $2`, w.bank.ID, day, ledger.KindSync, ledger.KindAdjustment)
	if err != nil {
		return reconcile.Run{}, err
	}
	open, err := w.open(ctx)
	return past.Run(books, slices.DeleteFunc(open, func(d discrepancy.Discrepancy) bool {
		return d.Line == 0 || slices.ContainsFunc(later, func(line statement.Stored) bool { return line.ID == d.Line })
	})), err
}
