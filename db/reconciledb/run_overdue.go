package reconciledb

import (
	"context"
	"slices"

	"bursar/db/billstockdb"
	"bursar/db/cashdb"
	"bursar/db/receiptdb"
	"bursar/domain/cash"
	"bursar/domain/phrase"
	"bursar/domain/receipt"
	"bursar/domain/reconcile"
)

// reportOverdue keeps a discrepancy open for each sheet of cash and each expected receipt
// that the bank should have shown by now.
func (w *work) reportOverdue(ctx context.Context, expected []receipt.Receipt) error {
	sheets, err := cashdb.Awaited(ctx, w.tx, w.bank.ID)
	if err != nil {
		return err
	}
	working, err := billstockdb.Calendar(ctx, w.tx)
	if err != nil {
		return err
	}
	findings := append(reconcile.OverdueCash(sheets, working, w.tx.Day), reconcile.OverdueReceipts(expected, working, w.tx.Day)...)
	return w.report(ctx, findings, reconcile.IsOverdue, phrase.Say("The money is no longer awaited."))
}

// addAwaited gives a case the cash or the receipt that it is about, if that is still awaited.
func (w *work) addAwaited(ctx context.Context, c *reconcile.Case) error {
	expected, err := receiptdb.Expected(ctx, w.tx, w.bank.ID)
	if err != nil {
		return err
	}
	if at := slices.IndexFunc(expected, func(r receipt.Receipt) bool { return reconcile.ReceiptCause(r) == c.Cause }); at >= 0 {
		c.Awaited = expected[at].ID
		return nil
	}
	sheets, err := cashdb.Awaited(ctx, w.tx, w.bank.ID)
	if at := slices.IndexFunc(sheets, func(s cash.Sheet) bool { return reconcile.CashCause(s) == c.Cause }); at >= 0 {
		c.Awaited = sheets[at].ID
		c.Cash, err = cashdb.Receipts(ctx, w.tx, c.Awaited)
	}
	return err
}

// stopAwaiting records on the sheet or the receipt that its money will not come.
func (r *remedy) stopAwaiting(ctx context.Context) error {
	switch r.choice.Remedy {
	case reconcile.BearLoss:
		return cashdb.Lose(ctx, r.tx, r.of.Awaited, r.of.Amount, r.choice.Reason)
	case reconcile.GiveUp:
		return receiptdb.Cancel(ctx, r.tx, r.of.Awaited, phrase.Literal(r.choice.Reason))
	default:
		return nil
	}
}
