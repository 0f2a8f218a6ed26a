package jobs

import (
	"context"
	"time"

	"bursar/db/admindb"
	"bursar/db/evidencedb"
	"bursar/db/jobargs"
	"bursar/domain/monitor"
)

const (
	watchEvery      = 2 * time.Second
	checkpointEvery = time.Minute
	// The sweep of all history works for checkHistoryFor at a time, and knows itself when it is due.
	checkHistoryEvery = time.Minute
	checkHistoryFor   = 10 * time.Minute
)

// planEvidence adds the watch for lost work, the checkpoints and the sweep of all history.
func planEvidence(plan *Plan) {
	folder := evidencedb.FolderIn(plan.DataDir, plan.DB.Keys)
	take := func(ctx context.Context) error { return evidencedb.TakeCheckpoint(ctx, plan.DB, folder) }

	Handle(plan, func(ctx context.Context, _ jobargs.TakeCheckpoint) error { return take(ctx) })
	plan.Sweep("newest books", watchEvery, func(ctx context.Context) error { return admindb.WatchForLoss(ctx, plan.DB, true) })
	plan.CriticalSweep(monitor.NoCheckpoints, "checkpoint", checkpointEvery, take)
	plan.CriticalSweep(monitor.HistoryUnchecked, "seals", checkHistoryEvery, func(ctx context.Context) error {
		began := time.Now()
		return evidencedb.SweepIfDue(ctx, plan.DB, folder, evidencedb.SliceRows, func() bool { return time.Since(began) < checkHistoryFor })
	})
}
