package jobs

import (
	"context"
	"time"

	"bursar/db/admindb"
	"bursar/db/evidencedb"
	"bursar/domain/monitor"
)

// The check of history works for checkHistoryFor at a time, and knows itself when it is due.
const checkHistoryFor = 10 * time.Minute

// loops are the work on this server's own data directory.
func (s Site) loops() []*loop {
	return []*loop{
		{LoopStatus: LoopStatus{Name: "newest books"}, every: 2 * time.Second, do: s.watchForLoss},
		{LoopStatus: LoopStatus{Name: "checkpoint", Trouble: monitor.NoCheckpoints}, every: time.Minute, alone: true, do: s.takeCheckpoint},
		{LoopStatus: LoopStatus{Name: "seals", Trouble: monitor.HistoryUnchecked}, every: time.Minute, alone: true, do: s.checkHistory},
	}
}

func (s Site) watchForLoss(ctx context.Context) error { return admindb.WatchForLoss(ctx, s.DB, true) }

func (s Site) takeCheckpoint(ctx context.Context) error {
	return evidencedb.TakeCheckpoint(ctx, s.DB, evidencedb.FolderIn(s.DataDir, s.DB.Keys))
}

func (s Site) checkHistory(ctx context.Context) error {
	began, folder := time.Now(), evidencedb.FolderIn(s.DataDir, s.DB.Keys)
	return evidencedb.SweepIfDue(ctx, s.DB, folder, evidencedb.SliceRows, func() bool { return time.Since(began) < checkHistoryFor })
}
