package jobs

import (
	"context"
	"errors"
	"sync"
	"time"

	"bursar/db"
	"bursar/db/jobargs"
	"bursar/db/payoutdb"
	"bursar/db/reconciledb"
	"bursar/domain/access"
	"bursar/domain/ledger"
)

// A run holds up other work on its bank account's lines, and each such work asks for another. So a
// server rests for some times as long as the last run took, and one run then serves all that asked.
const (
	restsPerRun = 6
	longestRest = 10 * time.Second
)

// reconcileWorker follows each change to a bank account's lines.
type reconcileWorker struct {
	site Site
	// restUntil has a time by bank account.
	restUntil sync.Map
}

func (w *reconcileWorker) work(ctx context.Context, job jobargs.Reconcile) error {
	return keepTime(ctx, func() (time.Duration, error) {
		stored, _ := w.restUntil.Load(job.BankAccount)
		if until, ok := stored.(time.Time); ok && time.Now().Before(until) {
			return time.Until(until), nil
		}
		began := time.Now()
		err := w.site.reconcileIfDue(ctx, job)
		w.restUntil.Store(job.BankAccount, time.Now().Add(min(restsPerRun*time.Since(began), longestRest)))
		return finished, err
	})
}

func (s Site) reconcileIfDue(ctx context.Context, job jobargs.Reconcile) error {
	system := access.System(job.Institution)
	due, err := db.Read(ctx, s.DB, system, func(tx *db.Tx) (bool, error) { return reconciledb.IsDue(ctx, tx, job.BankAccount, job.EvidenceAt) })
	if err != nil {
		return err
	}
	var banks []ledger.BankAccountID
	if due {
		banks = append(banks, job.BankAccount)
	}
	return s.reconcileEach(ctx, system, banks)
}

// reconcileOverdue keeps the regular runs, and makes up for any job that was lost.
func (s Site) reconcileOverdue(ctx context.Context, system access.Actor) error {
	banks, err := db.Read(ctx, s.DB, system, func(tx *db.Tx) ([]ledger.BankAccountID, error) { return reconciledb.Overdue(ctx, tx) })
	if err != nil {
		return err
	}
	return s.reconcileEach(ctx, system, banks)
}

// reconcileEach goes on past a failure, so that one fault stops no other bank account's run.
func (s Site) reconcileEach(ctx context.Context, system access.Actor, banks []ledger.BankAccountID) error {
	err := s.inTransaction(payoutdb.ClosePullGaps)(ctx, system)
	for _, bank := range banks {
		_, failure := reconciledb.Run(ctx, s.DB, system, bank)
		err = errors.Join(err, failure)
		if ctx.Err() != nil {
			break
		}
	}
	return err
}
