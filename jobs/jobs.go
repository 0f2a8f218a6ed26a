package jobs

import (
	"context"
	"fmt"
	"log/slog"
	"time"

	"github.com/riverqueue/river"

	"bursar/db"
	"bursar/db/jobargs"
	"bursar/db/prisonerdb"
	"bursar/db/reconciledb"
	"bursar/domain/access"
	"bursar/domain/site"
)

// Site is what background work may use.
type Site struct {
	DB        *db.DB
	Log       *slog.Logger
	DataDir   string
	PublicURL string
	Webhooks  site.AllowList
	// Getenv reads the variables that hold secrets, such as a channel's key.
	Getenv func(name string) string
}

// installation acts on what belongs to no one institution.
var installation = access.System(0)

// workers returns the worker of every kind of job. Each must be safe to run twice.
func (s Site) workers() *workers {
	all := &workers{Workers: river.NewWorkers()}
	exchanges := &exchangeWorker{site: s}
	addWorker(all, &farmWorker{site: s})
	handle(all, s.sendPayout)
	handle(all, s.runPayoutTimer)
	handle(all, s.recallPayouts)
	handle(all, exchanges.send)
	handle(all, exchanges.poll)
	handle(all, NewWebhookSender(s.DB, s.Webhooks).work)
	handle(all, s.runBatch)
	handle(all, s.returnGroups)
	handle(all, s.processStatement)
	handle(all, newReconcileWorker(s).work)
	handle(all, func(ctx context.Context, _ jobargs.TakeCheckpoint) error { return s.takeCheckpoint(ctx) })
	handle(all, s.runSchedule)
	return all
}

type workers struct {
	*river.Workers
	types []string // of their jobs
}

func addWorker[Args river.JobArgs](to *workers, worker river.Worker[Args]) {
	river.AddWorker(to.Workers, worker)
	to.types = append(to.types, fmt.Sprintf("%T", *new(Args)))
}

func handle[Args river.JobArgs](to *workers, do func(context.Context, Args) error) {
	addWorker(to, river.WorkFunc(func(ctx context.Context, job *river.Job[Args]) error { return do(ctx, job.Args) }))
}

func (s Site) runBatch(ctx context.Context, job jobargs.WorkBatch) error {
	return s.DB.Write(ctx, access.System(job.Institution), func(tx *db.Tx) error { return prisonerdb.RunBatch(ctx, tx, job.Batch) })
}

func (s Site) returnGroups(ctx context.Context, job jobargs.ReturnGroups) error {
	return s.inTransaction(prisonerdb.ReturnGroups)(ctx, access.System(job.Institution))
}

func (s Site) processStatement(ctx context.Context, job jobargs.StatementFile) error {
	return reconciledb.ProcessFile(ctx, s.DB, access.System(job.Institution), job.File)
}

const (
	// callPoll is how often the queue of calls is polled, and so how late a snoozed job can be.
	callPoll = 500 * time.Millisecond
	// longestRun keeps a job that always has more to do from holding its worker for good.
	longestRun = 30 * time.Second
)

// finished is the wait of a job that has nothing left to wait for.
const finished time.Duration = -1 << 63

// keepTime repeats step, which returns how soon it is next needed. It snoozes the job through any wait that
// is long enough to be worth that.
func keepTime(ctx context.Context, step func() (time.Duration, error)) error {
	for began := time.Now(); ; {
		wait, err := step()
		if err != nil || wait == finished {
			return err
		}
		if wait > callPoll/2 || time.Since(began) > longestRun {
			return river.JobSnooze(max(wait, 0))
		}
		if err := sleep(ctx, wait); err != nil {
			return err
		}
	}
}

func sleep(ctx context.Context, wait time.Duration) error {
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(wait):
		return nil
	}
}
