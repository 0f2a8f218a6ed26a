package reconciledb

import (
	"context"
	"slices"

	"bursar/db"
	"bursar/db/ledgerdb"
	"bursar/db/payoutdb"
	"bursar/db/statementdb"
	"bursar/domain/discrepancy"
	"bursar/domain/fault"
	"bursar/domain/payout"
	"bursar/domain/phrase"
	"bursar/domain/reconcile"
)

// reportFaults keeps a discrepancy open for each thing in the books that Bursar cannot have written.
func (w *work) reportFaults(ctx context.Context, faults []ledgerdb.Fault) error {
	open, err := w.open(ctx)
	if err != nil {
		return err
	}
	// A stopped account has one discrepancy for all that is wrong with it.
	faults = slices.DeleteFunc(slices.Clone(faults), func(f ledgerdb.Fault) bool {
		return slices.ContainsFunc(open, func(d discrepancy.Discrepancy) bool {
			return d.Account == f.AccountID && reconcile.StopsAccount(d.Finding)
		})
	})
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
		open, err := w.open(ctx)
		if err != nil {
			return err
		}
		clock, err := statementdb.Clock(ctx, w.tx, w.bank.ID)
		if err != nil {
			return err
		}
		findings = reconcile.Missing(unseen, open, coverage, figure, clock)
	}
	return w.report(ctx, findings, reconcile.IsMissing, phrase.Say("The statement shows the payout."))
}

// requestPull has Farm read the lines again when this run has found something that
// a missing line would explain. A channel that pulls only on request is left alone.
func (w *work) requestPull(ctx context.Context, open []discrepancy.Discrepancy) error {
	if w.bank.Channel == "" || !slices.ContainsFunc(open, func(d discrepancy.Discrepancy) bool {
		return d.OpenedAt.Equal(w.tx.Now) && (reconcile.IsLeftOver(d.Finding) || reconcile.IsMissing(d.Finding))
	}) {
		return nil
	}
	channel, err := payoutdb.Channel(ctx, w.tx, w.bank.Channel)
	if err != nil {
		return unlessRefused(err)
	}
	if channel.Kind != payout.ByFarm || channel.PullEvery <= 0 {
		return nil
	}
	if err := payoutdb.RequestPull(ctx, w.tx, w.bank.ID); err != nil {
		return unlessRefused(err)
	}
	w.repairs = append(w.repairs, phrase.Say("Asked Farm to read the lines and the balance again."))
	return nil
}

// unlessRefused drops a refusal, for a repair that a run can do without.
func unlessRefused(err error) error {
	if _, refused := fault.As(err); refused {
		return nil
	}
	return err
}
