package reconciledb

import (
	"context"
	"slices"

	"bursar/db"
	"bursar/db/discrepancydb"
	"bursar/db/ledgerdb"
	"bursar/domain/discrepancy"
	"bursar/domain/fault"
	"bursar/domain/ledger"
	"bursar/domain/match"
	"bursar/domain/money"
	"bursar/domain/phrase"
	"bursar/domain/reconcile"
)

// standing is the three books set against the discrepancies that have a known cause.
type standing struct {
	reconcile.Books
	// leftOver is the part of the difference that those do not explain.
	leftOver money.Amount
	gapless  bool
	open     []discrepancy.Discrepancy
}

func (w *work) readStanding(ctx context.Context) (s standing, err error) {
	books, err := w.readBooks(ctx)
	if err != nil {
		return s, err
	}
	open, err := w.open(ctx)
	if err != nil {
		return standing{}, err
	}
	open = slices.DeleteFunc(open, func(d discrepancy.Discrepancy) bool { return reconcile.IsLeftOver(d.Finding) })
	s.gapless = !slices.ContainsFunc(open, func(d discrepancy.Discrepancy) bool { return d.Kind == discrepancy.StatementGap })
	s.Books, s.leftOver = books.Against(open)
	s.open = open
	return s, nil
}

func (w *work) readStandingWithDuplicates(ctx context.Context) (standing, error) {
	s, err := w.readStanding(ctx)
	if err != nil {
		return standing{}, err
	}
	changed := reconcile.WeighDuplicates(s.open, s.leftOver)
	if len(changed) == 0 {
		return s, nil
	}
	if err := discrepancydb.Open(ctx, w.tx, changed...); err != nil {
		return s, err
	}
	return w.readStanding(ctx)
}

// balance returns the three books, once a dedicated account's balance is synced and
// whatever is left of the difference has a discrepancy of its own.
func (w *work) balance(ctx context.Context) (reconcile.Books, error) {
	s, err := w.readStandingWithDuplicates(ctx)
	if err != nil {
		return s.Books, err
	}
	kind, why := discrepancy.Unaccounted, phrase.Message{}
	if w.bank.Kind == ledger.Dedicated && s.leftOver != 0 {
		if kind, why, err = w.sync(ctx, s); err != nil {
			return s.Books, err
		}
		if s, err = w.readStanding(ctx); err != nil {
			return s.Books, err
		}
	}
	var findings []discrepancy.Finding
	if s.leftOver != 0 {
		findings = append(findings, s.LeftOver(w.bank.ID, kind, s.leftOver, why))
	}
	if err := w.report(ctx, findings, reconcile.IsLeftOver, phrase.Say("This part of the difference is explained.")); err != nil {
		return s.Books, err
	}
	if kind == discrepancy.SyncToReview && s.leftOver != 0 {
		return s.Books, w.proposeSync(ctx, findings[0].Key)
	}
	return s.Books, nil
}

// sync follows a dedicated account's balance at the bank as far as the rules allow.
// It returns the kind of discrepancy for what it leaves, and any refusal.
func (w *work) sync(ctx context.Context, s standing) (discrepancy.Kind, phrase.Message, error) {
	if s.leftOver < 0 {
		return discrepancy.Unaccounted, phrase.Message{}, w.giveBack(ctx, s)
	}
	owner, err := w.owner(ctx)
	if err != nil || owner == 0 || !s.Fresh() {
		return discrepancy.Unaccounted, phrase.Message{}, err
	}
	order := reconcile.Sync(w.bank, s.Figure, owner, s.leftOver, w.tx.DerivedID)
	if w.tx.Settings.ReviewSyncs {
		if _, err = ledgerdb.Preview(ctx, w.tx, order); err == nil {
			return discrepancy.SyncToReview, phrase.Message{}, nil
		}
	} else {
		err = w.post(ctx, phrase.Say("Balance sync: took {0} that has gone from the bank, until its lines arrive.", order.Amount), order)
	}
	refusal, refused := fault.As(err)
	switch {
	case !refused:
		return discrepancy.Unaccounted, phrase.Message{}, err
	case refusal.Code == ledger.CodeInsufficientFunds:
		return discrepancy.SyncShortfall, refusal.Message, nil
	default:
		return discrepancy.Unaccounted, phrase.Message{}, nil
	}
}

func (w *work) giveBack(ctx context.Context, s standing) error {
	surplus := min(-s.leftOver, s.Synced)
	if surplus == 0 || !s.gapless {
		return nil
	}
	syncs, err := w.syncs(ctx)
	if err != nil {
		return err
	}
	err = w.post(ctx, phrase.Say("Balance sync: gave back {0} that the bank’s lines do not bear out.", surplus), reconcile.GiveBack(syncs, surplus, w.tx.DerivedID)...)
	return unlessRefused(err) // it stays in the difference, which is reported
}

func (w *work) syncs(ctx context.Context) ([]ledger.Transaction, error) {
	return ledgerdb.TransactionsWhere(ctx, w.tx, `t.bank_account_id = $2 and t.uncleared <> 0 and t.kind = 'sync' order by t.no`, w.bank.ID)
}

// post makes a repair and says so.
func (w *work) post(ctx context.Context, repair phrase.Message, orders ...ledger.Order) error {
	err := w.tx.Try(ctx, func(tx *db.Tx) error { return apply(ctx, tx, match.Step{Orders: orders}) })
	if err != nil {
		return err
	}
	w.repairs = append(w.repairs, repair)
	w.tx.Audit(ledgerdb.AboutBankAccount(w.bank.ID), "reconciliation.repaired", repair)
	return nil
}
