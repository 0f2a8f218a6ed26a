// Package reconciledb explains statement lines, reconciles bank accounts, and carries
// out the remedies of discrepancies. All of it works under the bank account's lock,
// and package reconcile makes the decisions.
package reconciledb

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"bursar/db"
	"bursar/db/depositdb"
	"bursar/db/discrepancydb"
	"bursar/db/ledgerdb"
	"bursar/db/statementdb"
	"bursar/domain/discrepancy"
	"bursar/domain/ledger"
	"bursar/domain/phrase"
	"bursar/domain/reconcile"
	"bursar/domain/statement"
)

// ExplainFresh goes through a bank account's unexplained lines, books those that it can,
// opens a discrepancy for each of the others, and queues a run. Lines that were left
// before are looked at again, so their discrepancies close once the cause is gone.
//
// The fresh lines are those that statementdb.Store has just returned, and get their rows as they are
// booked. The chain of statements can be measured only from rows, so measure is called as soon as every line has one.
func ExplainFresh(ctx context.Context, tx *db.Tx, bank ledger.BankAccount, fresh []statement.Stored, measure func() error) error {
	bank, err := ledgerdb.LockBankAccount(ctx, tx, bank.ID)
	if err != nil {
		return err
	}
	if len(fresh) == 0 {
		if err := measure(); err != nil {
			return err
		}
	}
	w := &work{tx: tx, bank: bank}
	lines, err := w.bookUnexplained(ctx, fresh)
	if err != nil {
		return fmt.Errorf("explain the lines of %s: %w", bank.Number, err)
	}
	if len(fresh) > 0 {
		if err := measure(); err != nil {
			return err
		}
	}
	if err := w.reportHeld(ctx, lines); err != nil {
		return err
	}
	return w.queueRun(ctx)
}

// work is one pass over a locked bank account.
type work struct {
	tx   *db.Tx
	bank ledger.BankAccount
	// held are the lines that stay unbooked, and repairs what was put right on the way.
	held    []discrepancy.Finding
	repairs []phrase.Message
}

func (w *work) explain(ctx context.Context) error {
	lines, err := w.bookUnexplained(ctx, nil)
	if err != nil {
		return err
	}
	return w.reportHeld(ctx, lines)
}

// bookUnexplained books what it can of the waiting lines and the fresh ones, and returns them all.
func (w *work) bookUnexplained(ctx context.Context, fresh []statement.Stored) ([]statement.Stored, error) {
	waiting, err := statementdb.LinesWhere(ctx, w.tx, `l.bank_account_id = $2 and l.status = 'unexplained'`, w.bank.ID)
	if err != nil || len(fresh)+len(waiting) == 0 {
		return nil, err
	}
	lines := slices.Grow(fresh, len(waiting))
	lines = append(lines, waiting...)
	slices.SortFunc(lines, func(a, b statement.Stored) int {
		return cmp.Or(cmp.Compare(a.BookedOn, b.BookedOn), cmp.Compare(a.Position, b.Position), cmp.Compare(a.ID, b.ID))
	})
	if err := w.book(ctx, lines); err != nil {
		return nil, err
	}
	return lines, statementdb.Keep(ctx, w.tx, lines)
}

func (w *work) book(ctx context.Context, stored []statement.Stored) error {
	ours, err := w.loadOurs(ctx, stored)
	if err != nil {
		return err
	}
	lines, err := w.describe(ctx, stored, ours)
	if err != nil {
		return err
	}
	plan := reconcile.Explain(lines, ours)
	w.held = plan.Held
	if err := w.applyEach(ctx, plan.Steps, discrepancy.AmbiguousMatch); err != nil {
		return err
	}
	var left []statement.Stored
	for _, stray := range plan.Stray {
		refused, err := depositdb.Suspend(ctx, w.tx, w.bank, stray.Line, stray.Why)
		if err != nil {
			return err
		}
		left = append(left, refused...)
	}

	if err := w.noteMissed(ctx, plan.Rest); err != nil {
		return err
	}
	if w.bank.Kind == ledger.Dedicated {
		plan.Rest, err = w.bookDedicated(ctx, plan.Rest, ours.Syncs)
	} else {
		plan.Rest, err = depositdb.Book(ctx, w.tx, w.bank, plan.Rest)
	}
	if err != nil {
		return err
	}
	return w.holdUnclaimed(ctx, append(left, plan.Rest...))
}

// noteMissed says so when credits turn up for days that had been reconciled without them.
func (w *work) noteMissed(ctx context.Context, lines []statement.Stored) error {
	last, err := LatestRun(ctx, w.tx, w.bank.ID)
	missed := 0
	for _, line := range lines {
		if line.Amount > 0 && line.BookedOn < last.Figure.Day {
			missed++
		}
	}
	if missed > 0 {
		w.repairs = append(w.repairs, phrase.Say("Posted {0|credit|credits} that earlier statements had missed.", missed))
	}
	return err
}

// bookDedicated books the credits first, since they may be what the debits were paid from.
func (w *work) bookDedicated(ctx context.Context, lines []statement.Stored, syncs []ledger.Transaction) (left []statement.Stored, err error) {
	isDebit := func(line statement.Stored) bool { return line.Amount < 0 }
	if left, err = depositdb.Book(ctx, w.tx, w.bank, slices.DeleteFunc(slices.Clone(lines), isDebit)); err != nil {
		return nil, err
	}
	owner, err := w.owner(ctx)
	if err != nil {
		return nil, err
	}
	debits := slices.DeleteFunc(lines, func(line statement.Stored) bool { return !isDebit(line) })
	replacing, debits := reconcile.TakeDebits(debits, syncs, owner, w.tx.DerivedID, false)
	if err := w.applyEach(ctx, replacing, discrepancy.SyncShortfall); err != nil {
		return nil, err
	}
	if debits, err = depositdb.Book(ctx, w.tx, w.bank, debits); err != nil || owner == 0 {
		return append(left, debits...), err
	}
	taking, _ := reconcile.TakeDebits(debits, nil, owner, w.tx.DerivedID, true)
	return left, w.applyEach(ctx, taking, discrepancy.SyncShortfall)
}

// owner returns the prisoner of a dedicated bank account, or zero.
func (w *work) owner(ctx context.Context) (ledger.AccountID, error) {
	owners, err := ledgerdb.AccountsWhere(ctx, w.tx, `a.bank_account_id = $2 and a.kind = 'prisoner' order by a.status = 'closed', a.id desc limit 1`, w.bank.ID)
	if len(owners) == 0 {
		return 0, err
	}
	return owners[0].ID, err
}

// reportHeld makes the discrepancies about unbooked lines those of this pass.
func (w *work) reportHeld(ctx context.Context, lines []statement.Stored) error {
	figure, err := w.figure(ctx)
	if err != nil {
		return err
	}
	later := map[int64]bool{}
	for _, line := range lines {
		if !figure.Includes(line, w.tx.Zone) {
			later[line.ID] = true
		}
	}
	for i, finding := range w.held {
		if later[finding.Line] { // it is in neither book yet, so no part of the difference
			w.held[i].Unbooked = 0
		}
		if finding.Kind == discrepancy.PaidAfterRefund {
			payer, err := ledgerdb.Account(ctx, w.tx, finding.Account)
			if err != nil {
				return err
			}
			if short := -finding.Amount - payer.Available(); short > 0 {
				w.held[i].Summary = phrase.Say("{0} The account is {1} short of it.", finding.Summary, short)
			}
		}
	}
	return w.report(ctx, w.held, reconcile.HoldsLine, phrase.Say("Its statement line has been explained."))
}

// report opens the findings, and closes the others of their sort.
func (w *work) report(ctx context.Context, findings []discrepancy.Finding, ofSort func(discrepancy.Finding) bool, gone phrase.Message) error {
	open, err := w.open(ctx)
	if err != nil {
		return err
	}
	found := map[discrepancy.Key]bool{}
	for _, finding := range findings {
		found[finding.Key] = true
	}
	var ended []discrepancy.Key
	for _, d := range open {
		if ofSort(d.Finding) && !found[d.Key] {
			ended = append(ended, d.Key)
		}
	}
	if len(ended) > 0 {
		w.repairs = append(w.repairs, phrase.Say("Closed {0|discrepancy|discrepancies}: {1}", len(ended), gone))
	}
	if err := discrepancydb.Close(ctx, w.tx, gone, ended...); err != nil {
		return err
	}
	return discrepancydb.Open(ctx, w.tx, findings...)
}

func (w *work) open(ctx context.Context) ([]discrepancy.Discrepancy, error) {
	return discrepancydb.Where(ctx, w.tx, `d.bank_account_id = $2 and d.closed_at is null order by d.id`, w.bank.ID)
}
