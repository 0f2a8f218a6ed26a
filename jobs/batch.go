package jobs

import (
	"context"
	"errors"
	"time"

	"bursar/db"
	"bursar/db/jobargs"
	"bursar/db/prisonerdb"
	"bursar/domain/access"
	"bursar/domain/ref"
)

// planBatches adds the job, and the sweep that takes up what a crash cut short.
func planBatches(plan *Plan) {
	finish := func(ctx context.Context, system access.Actor, id ref.ID) error {
		return plan.DB.Write(ctx, system, func(tx *db.Tx) error { return prisonerdb.RunBatch(ctx, tx, id) })
	}
	Handle(plan, func(ctx context.Context, job jobargs.WorkBatch) error {
		return finish(ctx, access.System(job.Institution), job.Batch)
	})
	plan.SweepEach("approved batches", 30*time.Second, func(ctx context.Context, system access.Actor) error {
		ids, err := db.Read(ctx, plan.DB, system, func(tx *db.Tx) ([]ref.ID, error) { return prisonerdb.UnfinishedBatches(ctx, tx) })
		if err != nil {
			return err
		}
		for _, id := range ids {
			err = errors.Join(err, finish(ctx, system, id))
		}
		return err
	})
}
