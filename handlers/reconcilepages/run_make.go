package reconcilepages

import (
	"bursar/db"
	"bursar/db/ledgerdb"
	"bursar/db/reconciledb"
	"bursar/domain/ledger"
	"bursar/handlers/page"
	"bursar/views/reconcileview"
	"bursar/views/ui"
)

// runWhileWaiting is how many bank accounts are reconciled before the page answers.
const runWhileWaiting = 20

// runNow needs no key: a run is safe to repeat, and has transactions of its own.
func runNow(books *db.DB, r *page.Request) error {
	ctx := r.Context()
	banks, err := db.Read(ctx, books, r.Actor, func(tx *db.Tx) ([]ledger.BankAccount, error) { return ledgerdb.BankAccounts(ctx, tx) })
	if err != nil {
		return err
	}
	open := 0
	for i, bank := range banks {
		if i >= runWhileWaiting {
			if err := books.Write(ctx, r.Actor, func(tx *db.Tx) error { return reconciledb.Queue(ctx, tx, bank) }); err != nil {
				return err
			}
			continue
		}
		run, err := reconciledb.Run(ctx, books, r.Actor, bank.ID)
		if err != nil {
			return err
		}
		open += run.OpenDiscrepancies
	}
	switch {
	case len(banks) > runWhileWaiting:
		r.Flash(ui.Say(ui.Info, "Reconciled {0} bank accounts. The other {1} follow in the background.", runWhileWaiting, len(banks)-runWhileWaiting))
	case open > 0:
		r.Flash(ui.Say(ui.Warn, "Reconciled, with {0|discrepancy|discrepancies} open.", open))
	default:
		r.Flash(ui.Say(ui.Good, "Reconciled. There is nothing to explain."))
	}
	return r.Redirect(reconcileview.OverviewPath)
}
