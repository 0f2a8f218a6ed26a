package web

import (
	"context"
	"errors"
	"os"

	"bursar/db"
	"bursar/db/admindb"
	"bursar/db/evidencedb"
	"bursar/domain/fault"
	"bursar/domain/phrase"
	"bursar/domain/seal"
	"bursar/web/installation"
)

type restoreCommand struct {
	File    string `arg:"" help:"What \"bursar backup\" wrote."`
	Keys    string `placeholder:"KEYS.json" help:"Any copy of the site's keys.json, unless the data directory has one."`
	Current bool   `help:"Nothing was done after the backup, as in a move to another machine, so do not hold payouts."`
}

func (restoreCommand) Help() string {
	return `Loads a backup into an empty data directory or database, and then verifies it. Payouts may have left since
the backup, so none is sent or cancelled until staff have reconciled and accepted the restored database.`
}

func (c restoreCommand) Run(ctx context.Context, a *app) (err error) {
	a.working("Restoring %s", c.File)
	opened, err := c.restore(ctx, a)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, opened.Close()) }()
	if err := c.audit(db.OnAnyDate(ctx), opened.DB); err != nil {
		return err
	}
	if err := admindb.WatchForLoss(ctx, opened.DB, false); fault.Code(err) == db.ClockLeapt {
		a.progress(`The backup is days old. Check this machine's date, then run "bursar clock confirm YYYY-MM-DD".`)
	} else if err != nil {
		return err
	}
	if !c.Current {
		a.progress(`Nothing is sent until staff have been through the page "Recovery".`)
	}
	return verifyCommand{}.run(ctx, a, opened.DB, evidencedb.FolderIn(a.place().Dir, opened.DB.Keys))
}

func (c restoreCommand) restore(ctx context.Context, a *app) (_ *installation.Installation, err error) {
	var keys *seal.Keyring
	if c.Keys != "" {
		if keys, err = readKeyCopy(c.Keys); err != nil {
			return nil, err
		}
	}
	file, err := os.Open(c.File)
	if err != nil {
		return nil, badInput("%w", err)
	}
	defer file.Close()
	return installation.Restore(ctx, a.place(), file, keys, func(tx *db.Tx) error { return admindb.NoteRestore(ctx, tx, c.Current) })
}

func (restoreCommand) audit(ctx context.Context, books *db.DB) error {
	return eachInstitution(ctx, books, func(tx *db.Tx) error {
		tx.Audit("installation", "backup.restored", phrase.Say("The database was restored from a backup"))
		return nil
	})
}
