package reconciledb

import (
	"context"
	"slices"

	"bursar/db/billdb"
	"bursar/db/prisonerdb"
	"bursar/db/statementdb"
	"bursar/domain/ledger"
	"bursar/domain/phrase"
	"bursar/domain/prisoner"
	"bursar/domain/reconcile"
)

// reportOverdue keeps a discrepancy open for each sheet of cash and each expected receipt
// that the bank should have shown by now.
func (w *work) reportOverdue(ctx context.Context, expected []ledger.Receipt) error {
	sheets, err := prisonerdb.AwaitedCashSheets(ctx, w.tx, w.bank.ID)
	if err != nil {
		return err
	}
	working, err := billdb.Calendar(ctx, w.tx)
	if err != nil {
		return err
	}
	findings := append(reconcile.OverdueCash(sheets, working, w.tx.Day), reconcile.OverdueReceipts(expected, working, w.tx.Day)...)
	return w.report(ctx, findings, reconcile.IsOverdue, phrase.Say("The money is no longer awaited."))
}

// addAwaited gives a case the cash or the receipt that it is about, if that is still awaited.
func (w *work) addAwaited(ctx context.Context, c *reconcile.Case) error {
	expected, err := statementdb.ExpectedReceipts(ctx, w.tx, w.bank.ID)
	if err != nil {
		return err
	}
	if at := slices.IndexFunc(expected, func(r ledger.Receipt) bool { return reconcile.ReceiptCause(r) == c.Cause }); at >= 0 {
		c.Awaited = expected[at].ID
		return nil
	}
	sheets, err := prisonerdb.AwaitedCashSheets(ctx, w.tx, w.bank.ID)
	if err != nil {
		return err
	}
	if at := slices.IndexFunc(sheets, func(s prisoner.CashSheet) bool { return reconcile.CashCause(s) == c.Cause }); at >= 0 {
		c.Awaited = sheets[at].ID
		c.Cash, err = prisonerdb.CashReceipts(ctx, w.tx, c.Awaited)
		return err
	}
	return nil
}

// stopAwaiting records on the sheet or the receipt that its money will not come.
func (r *remedy) stopAwaiting(ctx context.Context) error {
	switch r.choice.Remedy {
	case reconcile.BearLoss:
		return prisonerdb.WriteOffCash(ctx, r.tx, r.of.Awaited, r.of.Amount, r.choice.Reason)
	case reconcile.GiveUp:
		return statementdb.CancelReceipt(ctx, r.tx, r.of.Awaited, phrase.Literal(r.choice.Reason))
	default:
		return nil
	}
}
