package web

import (
	"context"
	"errors"

	"bursar/db"
	"bursar/db/evidencedb"
	"bursar/db/institutiondb"
	"bursar/domain/phrase"
	"bursar/web/installation"
)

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
