package web

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"bursar/db"
	"bursar/domain/phrase"
	"bursar/web/installation"
)

type backupCommand struct {
	File string `arg:"" help:"The file to write, which must not exist."`
}

func (backupCommand) Help() string {
	return `Writes the database, the keys and the checkpoints to one file, while servers go on working. Whoever has
the file can read and seal the books, so keep it as you would the keys.`
}

func (c backupCommand) Run(ctx context.Context, a *app) (err error) {
	if _, err := os.Lstat(c.File); err == nil {
		return badInput("%s exists, and a backup never overwrites", c.File)
	}
	draft, err := os.CreateTemp(filepath.Dir(c.File), ".bursar-backup")
	if err != nil {
		return badInput("%w", err)
	}
	defer os.Remove(draft.Name())
	defer draft.Close()
	opened, err := installation.Open(ctx, a.place())
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, opened.Close()) }()

	a.workingWith(func() string {
		written, err := draft.Stat()
		if err != nil {
			return ""
		}
		return fmt.Sprintf(" %d MB", written.Size()/1e6)
	}, "Writing %s", c.File)
	if err := eachInstitution(db.OnAnyDate(ctx), opened.DB, func(tx *db.Tx) error {
		tx.Audit("installation", "backup.made", phrase.Say("A backup was made."))
		return nil
	}); err != nil {
		return err
	}
	a.checkpoint(ctx, opened.DB)
	if err := errors.Join(opened.Backup(ctx, a.place(), draft), draft.Sync()); err != nil {
		return err
	}
	if err := os.Rename(draft.Name(), c.File); err != nil {
		return err
	}
	return a.report(map[string]string{"file": c.File}, fmt.Sprintf("Wrote %s. It holds the keys.", c.File))
}
