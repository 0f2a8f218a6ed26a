package reconciledb

import (
	"context"
	"fmt"
	"slices"

	"bursar/db"
	"bursar/db/discrepancydb"
	"bursar/db/ledgerdb"
	"bursar/db/statementdb"
	"bursar/domain/access"
	"bursar/domain/calendar"
	"bursar/domain/discrepancy"
	"bursar/domain/ledger"
	"bursar/domain/reconcile"
)

// Run verifies a bank account's recent postings, reconciles it, and keeps the
// outcome. It is safe to repeat, and stops no posting.
func Run(ctx context.Context, books *db.DB, actor access.Actor, bank ledger.BankAccountID) (reconcile.Run, error) {
	verified, err := db.Read(ctx, books, actor, func(tx *db.Tx) (Verified, error) { return Verify(ctx, tx, bank) })
	if err != nil {
		return reconcile.Run{}, err
	}
	tampered := slices.DeleteFunc(slices.Clone(verified.Faults), func(f ledgerdb.Fault) bool { return !reconcile.BreaksSeal(f.Message) || f.AccountID == 0 })
	if err := discrepancydb.Quarantine(ctx, books, actor, tampered); err != nil {
		return reconcile.Run{}, err
	}
	// This locks other bank accounts too, so it commits first.
	if err := books.Write(ctx, actor, func(tx *db.Tx) error { return FollowUndoings(ctx, tx) }); err != nil {
		return reconcile.Run{}, err
	}
	return db.Write(ctx, books, actor, func(tx *db.Tx) (reconcile.Run, error) { return Reconcile(ctx, tx, bank, verified) })
}

// Verified is the outcome of checking transactions against entries against balances.
// Its zero value means that they were not checked.
type Verified struct {
	Faults []ledgerdb.Fault
	// From is the first day that was checked, and Today the accounting day of the check.
	From, Today calendar.Day
}

// Verify checks what has been posted since a bank account's last clean check. It
// needs the books to stand still: use db.Read, or db.WriteAlone.
func Verify(ctx context.Context, tx *db.Tx, bank ledger.BankAccountID) (Verified, error) {
	last, err := LatestRun(ctx, tx, bank)
	if err != nil {
		return Verified{}, err
	}
	from := max(last.VerifiedFrom, 1)
	report, err := ledgerdb.VerifyRecent(ctx, tx, bank, from)
	if err != nil {
		return Verified{}, err
	}
	return Verified{Faults: report.Faults, From: from, Today: tx.Day}, nil
}

// Reconcile is Run within a transaction of the caller's, such as the close of a day.
func Reconcile(ctx context.Context, tx *db.Tx, id ledger.BankAccountID, verified Verified) (reconcile.Run, error) {
	bank, err := ledgerdb.LockBankAccount(ctx, tx, id)
	if err != nil {
		return reconcile.Run{}, err
	}
	run, err := (&work{tx: tx, bank: bank}).reconcile(ctx, verified)
	if err != nil {
		return run, fmt.Errorf("reconcile %s: %w", bank.Number, err)
	}
	return run, nil
}

func (w *work) reconcile(ctx context.Context, verified Verified) (run reconcile.Run, err error) {
	if err := w.takeRepairs(ctx); err != nil {
		return run, err
	}
	if err := w.explain(ctx); err != nil {
		return run, err
	}
	if err := w.weighEarlier(ctx); err != nil {
		return run, err
	}
	if verified.From != 0 {
		if err := w.reportFaults(ctx, verified.Faults); err != nil {
			return run, err
		}
	}
	books, err := w.balance(ctx)
	if err != nil {
		return run, err
	}
	if err := w.reportMissing(ctx, books.Figure); err != nil {
		return run, err
	}
	if err := w.reportUnconfirmed(ctx, books); err != nil {
		return run, err
	}
	expected, err := statementdb.ExpectedReceipts(ctx, w.tx, w.bank.ID)
	if err != nil {
		return run, err
	}
	if err := w.reportOverdue(ctx, expected); err != nil {
		return run, err
	}
	open, err := w.open(ctx)
	if err != nil {
		return run, err
	}
	if err := w.requestPull(ctx, open); err != nil {
		return run, err
	}

	run = reconcile.NewRun(books, open, db.Map(expected, reconcile.Expected), w.tx.Zone)
	run.BankAccount, run.Day, run.At, run.CheckedAt, run.Actor, run.Repairs = w.bank.ID, w.tx.Day, w.tx.Now, w.tx.Now, w.tx.Actor.Ref, w.repairs
	// A fault is looked for again until it is mended or ruled on.
	run.VerifiedFrom = verified.Today
	if slices.ContainsFunc(open, func(d discrepancy.Discrepancy) bool { return reconcile.IsFault(d.Finding) }) {
		run.VerifiedFrom = verified.From
	}
	return w.saveRun(ctx, run)
}
