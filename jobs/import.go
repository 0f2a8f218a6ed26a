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
	fileTimeout   = 30 * time.Minute
	lostFileSweep = time.Minute
	suspenseSweep = 10 * time.Second
)

// planImports adds the area's job and sweeps.
func planImports(plan *Plan) {
	plan.Queue(jobargs.StatementQueue, 1)
	AddWorker(plan, &fileWorker{books: plan.DB})
	plan.SweepEach("statement files", lostFileSweep, func(ctx context.Context, actor access.Actor) error {
		waiting, err := db.Read(ctx, plan.DB, actor, func(tx *db.Tx) ([]int64, error) { return reconciledb.WaitingFiles(ctx, tx) })
		for _, id := range waiting {
			err = errors.Join(err, reconciledb.ProcessFile(ctx, plan.DB, actor, id))
		}
		return err
	})
	plan.SweepEach("suspense", suspenseSweep, func(ctx context.Context, actor access.Actor) error {
		return plan.DB.Write(ctx, actor, func(tx *db.Tx) error { return reconciledb.FollowUndoings(ctx, tx) })
	})
}

type fileWorker struct {
	river.WorkerDefaults[jobargs.StatementFile]
	books *db.DB
}

func (*fileWorker) Timeout(*river.Job[jobargs.StatementFile]) time.Duration { return fileTimeout }

func (w *fileWorker) Work(ctx context.Context, job *river.Job[jobargs.StatementFile]) error {
	return reconciledb.ProcessFile(ctx, w.books, access.System(job.Args.Institution), job.Args.File)
}
