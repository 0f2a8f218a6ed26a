package reconciledb

import (
	"context"

	"bursar/db"
	"bursar/db/ledgerdb"
	"bursar/db/payoutdb"
	"bursar/db/receiptdb"
	"bursar/db/statementdb"
	"bursar/domain/discrepancy"
	"bursar/domain/ledger"
	"bursar/domain/reconcile"
	"bursar/domain/statement"
)

// Case returns a discrepancy with what its remedies work on, as it stands.
func Case(ctx context.Context, tx *db.Tx, d discrepancy.Discrepancy) (reconcile.Case, error) {
	bank, err := ledgerdb.BankAccountAsFound(ctx, tx, d.BankAccount)
	if err != nil {
		return reconcile.Case{}, err
	}
	w := &work{tx: tx, bank: bank}
	c := reconcile.Case{Discrepancy: d, Bank: bank, Ours: reconcile.Ours{Zone: tx.Zone, IDs: tx.DerivedID}}
	switch {
	case !d.IsOpen():
	case reconcile.HoldsLine(d.Finding):
		err = w.loadHeld(ctx, &c)
	case d.Kind == discrepancy.UnidentifiedCredit:
		err = w.loadSuspended(ctx, &c)
	case reconcile.IsMissing(d.Finding):
		if c.Unseen.Payout, err = payoutdb.Get(ctx, tx, d.Transaction); err == nil {
			unseen := []reconcile.Payout{c.Unseen}
			err = w.addHistory(ctx, unseen)
			c.Unseen = unseen[0]
		}
	case reconcile.IsLeftOver(d.Finding):
		var s standing
		if s, err = w.stand(ctx); err == nil {
			c.Books, c.LeftOver = s.Books, s.leftOver
			c.Prisoner, err = w.owner(ctx)
		}
	}
	return c, err
}

func (w *work) loadHeld(ctx context.Context, c *reconcile.Case) error {
	line, err := statementdb.Line(ctx, w.tx, c.Line)
	if err != nil {
		return err
	}
	if c.Ours, err = w.loadOurs(ctx, []statement.Stored{line}); err != nil {
		return err
	}
	if c.Deposits, err = w.recallable(ctx, line); err != nil {
		return err
	}
	lines, err := w.describe(ctx, []statement.Stored{line}, c.Ours)
	if err == nil {
		c.Held = lines[0]
	}
	return err
}

// loadSuspended offers a credit in suspense the receipts of its very amount.
func (w *work) loadSuspended(ctx context.Context, c *reconcile.Case) (err error) {
	if c.Held.Stored, err = statementdb.Line(ctx, w.tx, c.Line); err != nil || c.Held.Status != statement.InSuspense {
		return err
	}
	if c.Suspense, err = ledgerdb.House(ctx, w.tx, w.bank.ID, ledger.Suspense); err != nil {
		return err
	}
	expected, err := receiptdb.Expected(ctx, w.tx, w.bank.ID)
	for _, r := range expected {
		if r.Amount == c.Amount {
			c.Ours.Receipts, c.Finding.Candidates = append(c.Ours.Receipts, r), append(c.Finding.Candidates, r.ID.String())
		}
	}
	return err
}

// account returns the account that a choice names, or the zero account.
func (w *work) account(ctx context.Context, choice reconcile.Choice) (ledger.Account, error) {
	if choice.Prisoner != "" {
		return ledgerdb.Prisoner(ctx, w.tx, choice.Prisoner)
	}
	if choice.House == "" {
		return ledger.Account{}, nil
	}
	id, err := ledgerdb.House(ctx, w.tx, w.bank.ID, choice.House)
	if err != nil {
		return ledger.Account{}, err
	}
	return ledgerdb.Account(ctx, w.tx, id)
}
