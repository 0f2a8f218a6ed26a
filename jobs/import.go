package jobs

import (
	"context"
	"errors"
	"time"

	"github.com/riverqueue/river"

	"bursar/db"
	"bursar/db/jobargs"
	"bursar/db/reconciledb"
	"bursar/domain/access"
)

const (
	statementTimeout = 30 * time.Minute
	lostFileSweep    = time.Minute
	suspenseSweep    = 10 * time.Second
)

// planImports adds the area's job and sweeps.
func planImports(plan *Plan) {
	plan.Queue(jobargs.StatementQueue, 1)
	addWorker(plan, &statementWorker{books: plan.DB})
	plan.SweepEach("statement files", lostFileSweep, func(ctx context.Context, actor access.Actor) error {
		waiting, err := db.Read(ctx, plan.DB, actor, func(tx *db.Tx) ([]int64, error) { return reconciledb.WaitingFiles(ctx, tx) })
		if err != nil {
			return err
		}
		for _, id := range waiting {
			err = errors.Join(err, reconciledb.ProcessFile(ctx, plan.DB, actor, id))
		}
		return err
	})
	plan.SweepEach("suspense", suspenseSweep, func(ctx context.Context, actor access.Actor) error {
		return plan.DB.Write(ctx, actor, func(tx *db.Tx) error { return reconciledb.FollowUndoings(ctx, tx) })
	})
}

type statementWorker struct {
	river.WorkerDefaults[jobargs.StatementFile]
	books *db.DB
}

func (*statementWorker) Timeout(*river.Job[jobargs.StatementFile]) time.Duration {
	return statementTimeout
}

func (w *statementWorker) Work(ctx context.Context, job *river.Job[jobargs.StatementFile]) error {
	return reconciledb.ProcessFile(ctx, w.books, access.System(job.Args.Institution), job.Args.File)
}
