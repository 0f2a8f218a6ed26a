// Package evidencejobs watches the books for changes made outside Bursar.
package evidencejobs

import (
	"context"
	"time"

	"bursar/db/evidencedb"
	"bursar/db/jobargs"
	"bursar/db/lossdb"
	"bursar/domain/monitor"
	"bursar/jobs/work"
)

const (
	watchEvery      = 2 * time.Second
	checkpointEvery = time.Minute
	// The sweep of all history works for sweepFor at a time, and knows itself when it is due.
	sweepEvery = time.Minute
	sweepFor   = 10 * time.Minute
)

// Register adds the watch for lost work, the checkpoints and the sweep of all history.
func Register(plan *work.Plan) {
	folder := evidencedb.FolderIn(plan.DataDir, plan.DB.Keys)
	take := func(ctx context.Context) error { return evidencedb.Take(ctx, plan.DB, folder) }

	work.Handle(plan, func(ctx context.Context, _ jobargs.TakeCheckpoint) error { return take(ctx) })
	plan.Sweep("newest books", watchEvery, func(ctx context.Context) error { return lossdb.Watch(ctx, plan.DB, true) })
	plan.Duty(monitor.NoCheckpoints, "checkpoint", checkpointEvery, take)
	plan.Duty(monitor.HistoryUnchecked, "seals", sweepEvery, func(ctx context.Context) error {
		began := time.Now()
		return evidencedb.SweepOn(ctx, plan.DB, folder, evidencedb.SliceRows, func() bool { return time.Since(began) < sweepFor })
	})
}
