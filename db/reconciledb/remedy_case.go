package reconciledb

import (
	"context"
	"errors"

	"bursar/db"
	"bursar/db/ledgerdb"
	"bursar/db/payoutdb"
	"bursar/db/prisonerdb"
	"bursar/domain/discrepancy"
	"bursar/domain/ledger"
	"bursar/domain/match"
	"bursar/domain/prisoner"
	"bursar/domain/reconcile"
)

// caseOf returns a discrepancy with what its remedies work on, as it stands.
func caseOf(ctx context.Context, tx *db.Tx, d discrepancy.Discrepancy) (reconcile.Case, error) {
	bank, err := ledgerdb.BankAccountAsFound(ctx, tx, d.BankAccount)
	if err != nil {
		return reconcile.Case{}, err
	}
	w := &work{tx: tx, bank: bank}
	c := reconcile.Case{Discrepancy: d, Bank: bank, IDs: tx.DerivedID}
	switch {
	case !d.IsOpen():
	case reconcile.IsMissing(d.Finding):
		p, err := payoutdb.Get(ctx, tx, d.Transaction)
		if err != nil {
			return c, err
		}
		unseen := []match.Payout{{Payout: p}}
		if err := w.addHistory(ctx, unseen); err != nil {
			return c, err
		}
		c.Unseen = unseen[0]
	case reconcile.IsOverdue(d.Finding):
		if err := w.addAwaited(ctx, &c); err != nil {
			return c, err
		}
	case d.Kind == discrepancy.CashMiscount:
		if c.Box, err = ledgerdb.Account(ctx, tx, d.Account); err != nil {
			return c, err
		}
		if c.Outstanding, err = MayExplainCount(ctx, tx, d); err != nil {
			return c, err
		}
	case d.Kind == discrepancy.ShortReturn && d.Account != 0:
		short, err := ledgerdb.Account(ctx, tx, d.Account)
		if err != nil {
			return c, err
		}
		c.OfGroup = short.Kind == ledger.Handover
	case reconcile.IsLeftOver(d.Finding):
		s, err := w.readStanding(ctx)
		if err != nil {
			return c, err
		}
		c.Books, c.LeftOver = s.Books, s.leftOver
		if c.Prisoner, err = w.owner(ctx); err != nil {
			return c, err
		}
	}
	return c, nil
}

// MayExplainCount returns the outstanding cash of a box that was counted short.
func MayExplainCount(ctx context.Context, tx *db.Tx, d discrepancy.Discrepancy) ([]prisoner.Outstanding, error) {
	if d.Kind != discrepancy.CashMiscount || d.Amount > 0 {
		return nil, nil
	}
	return prisonerdb.OutstandingCash(ctx, tx, d.BankAccount)
}

// account returns the house account, or the prisoner's with the number, or else the zero account.
func (w *work) account(ctx context.Context, house ledger.AccountKind, prisoner string) (ledger.Account, error) {
	if prisoner != "" {
		return ledgerdb.Prisoner(ctx, w.tx, prisoner)
	}
	if house == "" {
		return ledger.Account{}, nil
	}
	id, err := ledgerdb.House(ctx, w.tx, w.bank.ID, house)
	if (house.ForCash() || house == ledger.Handover) && errors.Is(err, db.ErrNotFound) {
		id, err = ledgerdb.OpenPoolHouse(ctx, w.tx, w.bank, house)
	}
	if err != nil {
		return ledger.Account{}, err
	}
	return ledgerdb.Account(ctx, w.tx, id)
}
