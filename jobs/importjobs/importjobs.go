// Package importjobs previews and imports uploaded statements, and keeps suspense in
// step with reversals and failed refunds.
package importjobs

import (
	"context"
	"errors"
	"time"

	"github.com/riverqueue/river"

	"bursar/db"
	"bursar/db/depositdb"
	"bursar/db/importdb"
	"bursar/db/jobargs"
	"bursar/domain/access"
	"bursar/jobs/work"
)

const (
	fileTimeout   = 30 * time.Minute
	lostFileSweep = time.Minute
	suspenseSweep = 10 * time.Second
)

// Register adds the area's job and sweeps.
func Register(plan *work.Plan) {
	plan.Queue(jobargs.StatementQueue, 1)
	work.AddWorker(plan, &fileWorker{books: plan.DB})
	plan.SweepEach("statement files", lostFileSweep, func(ctx context.Context, actor access.Actor) error {
		waiting, err := db.Read(ctx, plan.DB, actor, func(tx *db.Tx) ([]int64, error) { return importdb.Waiting(ctx, tx) })
		for _, id := range waiting {
			err = errors.Join(err, importdb.Work(ctx, plan.DB, actor, id))
		}
		return err
	})
	plan.SweepEach("suspense", suspenseSweep, func(ctx context.Context, actor access.Actor) error {
		return plan.DB.Write(ctx, actor, func(tx *db.Tx) error { return depositdb.FollowUndoings(ctx, tx) })
	})
}

type fileWorker struct {
	river.WorkerDefaults[jobargs.StatementFile]
	books *db.DB
}

func (*fileWorker) Timeout(*river.Job[jobargs.StatementFile]) time.Duration { return fileTimeout }

func (w *fileWorker) Work(ctx context.Context, job *river.Job[jobargs.StatementFile]) error {
	return importdb.Work(ctx, w.books, access.System(job.Args.Institution), job.Args.File)
}
