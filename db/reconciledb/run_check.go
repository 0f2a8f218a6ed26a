package reconciledb

import (
	"context"

	"bursar/db"
	"bursar/db/ledgerdb"
	"bursar/db/payoutdb"
	"bursar/db/statementdb"
	"bursar/domain/discrepancy"
	"bursar/domain/phrase"
	"bursar/domain/reconcile"
)

// reportFaults keeps a discrepancy open for each thing in the books that Bursar cannot have written.
func (w *work) reportFaults(ctx context.Context, faults []ledgerdb.Fault) error {
	findings := db.Map(faults, func(f ledgerdb.Fault) discrepancy.Finding {
		return reconcile.Fault(w.bank.ID, f.AccountID, f.Account, f.Message)
	})
	return w.report(ctx, findings, reconcile.IsFault, phrase.Say("The books verify again."))
}

// reportMissing keeps a discrepancy open for each payout that succeeded and should
// be on the statement by now.
func (w *work) reportMissing(ctx context.Context, figure reconcile.Figure) error {
	unseen, err := payoutdb.Unseen(ctx, w.tx, w.bank.ID)
	if err != nil {
		return err
	}
	var findings []discrepancy.Finding
	if len(unseen) > 0 {
		coverage, err := statementdb.Coverage(ctx, w.tx, w.bank)
		if err != nil {
			return err
		}
		findings = reconcile.Missing(unseen, w.held, coverage, figure, w.tx.Zone)
	}
	return w.report(ctx, findings, reconcile.IsMissing, phrase.Say("The statement shows the payout."))
}
