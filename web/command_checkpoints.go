package web

import (
	"context"
	"fmt"

	"bursar/db"
	"bursar/db/evidencedb"
)

const maxKeepDays = 36500

type checkpointsCommands struct {
	Archive checkpointsArchiveCommand `cmd:"" help:"Move old checkpoint files to another folder."`
}

type checkpointsArchiveCommand struct {
	Dir      string `arg:"" help:"The archive. It is made if it is not there."`
	KeepDays int    `default:"30" help:"Leave at least this many days' checkpoints."`
}

func (checkpointsArchiveCommand) Help() string {
	return `What stays begins at a full checkpoint, beside a signed record of what was moved. It can run beside a server,
and be stopped and run again. Backups no longer have the files that were moved, so keep the archive safe.`
}

func (c checkpointsArchiveCommand) Run(ctx context.Context, a *app) error {
	if c.KeepDays < 0 || c.KeepDays > maxKeepDays {
		return badInput("--keep-days must be from 0 to %d", maxKeepDays)
	}
	return a.readBooks(ctx, func(books *db.DB) error {
		moved, err := evidencedb.ArchiveCheckpoints(ctx, books, evidencedb.FolderIn(a.place().Dir, books.Keys), c.Dir, books.Clock().AddDate(0, 0, -c.KeepDays))
		if err != nil {
			return err
		}
		return a.report(map[string]int{"archived": moved}, fmt.Sprintf("Moved %s to %s.", counted(int64(moved), "checkpoint", "checkpoints"), c.Dir))
	})
}
