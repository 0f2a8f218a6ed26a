package web

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"bursar/db"
	"bursar/db/evidencedb"
	"bursar/db/institutiondb"
	"bursar/domain/access"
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
	if err := eachInstitution(ctx, opened.DB, func(tx *db.Tx) error {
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

type restoreCommand struct {
	File    string `arg:"" help:"What \"bursar backup\" wrote."`
	Current bool   `help:"Nothing was done after the backup, as in a move to another machine, so do not hold payouts."`
}

func (restoreCommand) Help() string {
	return `Loads a backup into an empty data directory or database, and then verifies it. Payouts may have left since
the backup, so none is sent or cancelled until staff have reconciled and accepted the restored database.`
}

func (c restoreCommand) Run(ctx context.Context, a *app) (err error) {
	a.working("Restoring %s", c.File)
	opened, err := installation.Restore(ctx, a.place(), c.File)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, opened.Close()) }()
	if err := eachInstitution(ctx, opened.DB, func(tx *db.Tx) error {
		tx.Audit("installation", "backup.restored", phrase.Say("The database was restored from a backup"))
		return institutiondb.SetBehind(ctx, tx, tx.Behind || !c.Current)
	}); err != nil {
		return err
	}
	if !c.Current {
		a.progress(`Payouts are held. Reconcile, then accept the database under "Seals and checkpoints".`)
	}
	return verifyCommand{}.run(ctx, a, opened.DB, evidencedb.FolderIn(a.place().Dir, opened.DB.Keys))
}

// eachInstitution runs work as the operator, in a transaction for each institution.
func eachInstitution(ctx context.Context, books *db.DB, work func(*db.Tx) error) error {
	institutions, err := institutiondb.List(ctx, books)
	for _, institution := range institutions {
		err = errors.Join(err, books.Write(ctx, access.Operator(institution.ID), work))
	}
	return err
}
