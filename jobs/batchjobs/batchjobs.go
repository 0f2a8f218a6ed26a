// Package batchjobs posts and reverses approved batches.
package batchjobs

import (
	"context"
	"errors"
	"time"

	"bursar/db"
	"bursar/db/batchdb"
	"bursar/db/jobargs"
	"bursar/domain/access"
	"bursar/domain/ref"
	"bursar/jobs/work"
)

// Register adds the job, and the sweep that takes up what a crash cut short.
func Register(plan *work.Plan) {
	finish := func(ctx context.Context, system access.Actor, id ref.ID) error {
		return plan.DB.Write(ctx, system, func(tx *db.Tx) error { return batchdb.Work(ctx, tx, id) })
	}
	work.Handle(plan, func(ctx context.Context, job jobargs.WorkBatch) error {
		return finish(ctx, access.System(job.Institution), job.Batch)
	})
	plan.SweepEach("approved batches", 30*time.Second, func(ctx context.Context, system access.Actor) error {
		ids, err := db.Read(ctx, plan.DB, system, func(tx *db.Tx) ([]ref.ID, error) { return batchdb.Unfinished(ctx, tx) })
		for _, id := range ids {
			err = errors.Join(err, finish(ctx, system, id))
		}
		return err
	})
}
