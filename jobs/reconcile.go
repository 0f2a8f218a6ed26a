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

	mutex     sync.Mutex
	running   map[ledger.BankAccountID]bool
	restUntil map[ledger.BankAccountID]time.Time
}

func newReconcileWorker(site Site) *reconcileWorker {
	return &reconcileWorker{site: site, running: map[ledger.BankAccountID]bool{}, restUntil: map[ledger.BankAccountID]time.Time{}}
}

func (w *reconcileWorker) work(ctx context.Context, job jobargs.Reconcile) error {
	system := access.System(job.Institution)
	return keepTime(ctx, func() (time.Duration, error) {
		due, err := db.Read(ctx, w.site.DB, system, func(tx *db.Tx) (bool, error) { return reconciledb.IsDue(ctx, tx, job.BankAccount, job.EvidenceAt) })
		if err != nil {
			return finished, err
		}
		if !due {
			return finished, w.site.reconcileEach(ctx, system, nil)
		}
		if wait := w.takeTurn(job.BankAccount); wait > 0 {
			return wait, nil
		}
		defer w.rest(job.BankAccount, time.Now())
		return finished, w.site.reconcileEach(ctx, system, []ledger.BankAccountID{job.BankAccount})
	})
}

// takeTurn returns how long to wait, or else begins a run, which rest ends.
func (w *reconcileWorker) takeTurn(bank ledger.BankAccountID) time.Duration {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	if w.running[bank] {
		return callPoll
	}
	wait := time.Until(w.restUntil[bank])
	w.running[bank] = wait <= 0
	return wait
}

func (w *reconcileWorker) rest(bank ledger.BankAccountID, began time.Time) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	w.running[bank], w.restUntil[bank] = false, time.Now().Add(min(restsPerRun*time.Since(began), longestRest))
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
