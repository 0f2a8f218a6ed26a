package web

import (
	"context"
	"time"

	"bursar/db"
	"bursar/db/admindb"
	"bursar/db/evidencedb"
)

const checkpointTimeout = 2 * time.Minute

// checkpoint finds out whether the books are the newest, and signs what has been done, even if the
// command was interrupted. The work itself is committed, so a failure here is only logged.
func (a *app) checkpoint(ctx context.Context, books *db.DB) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), checkpointTimeout)
	defer cancel()
	err := admindb.WatchForLoss(ctx, books, false)
	if err == nil {
		err = evidencedb.TakeCheckpoint(ctx, books, evidencedb.FolderIn(a.place().Dir, books.Keys))
	}
	if err != nil {
		a.log.Error("no checkpoint was written", "error", err)
	}
}
