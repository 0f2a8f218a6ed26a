package web

import (
	"context"
	"time"

	"bursar/db"
	"bursar/db/evidencedb"
)

const checkpointTimeout = 2 * time.Minute

// checkpoint signs what has been done, even if the command was interrupted. The
// work itself is committed, so a failure here is only logged.
func (a *app) checkpoint(ctx context.Context, books *db.DB) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), checkpointTimeout)
	defer cancel()
	if err := evidencedb.Take(ctx, books, evidencedb.FolderIn(a.place().Dir, books.Keys)); err != nil {
		a.log.Error("no checkpoint was written", "error", err)
	}
}
