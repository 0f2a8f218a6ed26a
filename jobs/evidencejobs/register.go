// Package evidencejobs watches the books for changes made outside Bursar.
package evidencejobs

import (
	"context"
	"time"

	"bursar/db/evidencedb"
	"bursar/db/jobargs"
	"bursar/jobs/work"
)

const (
	checkpointEvery = time.Minute
	sweepEvery      = 24 * time.Hour
)

// Register adds the checkpoints and the sweep of all history.
func Register(plan *work.Plan) {
	folder := evidencedb.FolderIn(plan.DataDir, plan.DB.Keys)
	take := func(ctx context.Context) error { return evidencedb.Take(ctx, plan.DB, folder) }

	work.Handle(plan, func(ctx context.Context, _ jobargs.TakeCheckpoint) error { return take(ctx) })
	plan.Sweep("checkpoint", checkpointEvery, take)
	plan.Sweep("seals", sweepEvery, func(ctx context.Context) error { return evidencedb.Sweep(ctx, plan.DB, folder) })
}
