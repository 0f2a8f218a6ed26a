package web

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strconv"

	"bursar/db"
	"bursar/db/evidencedb"
	"bursar/domain/phrase"
	"bursar/web/installation"
)

type backupCommand struct {
	File string `arg:"" help:"The file to write, which must not exist."`
}

func (backupCommand) Help() string {
	return `Writes the database, the keys and the checkpoints to one encrypted file, while servers go on working. Only
a copy of the site's keys.json opens it, so keep one elsewhere. Another release's database is left just as it is.`
}

func (c backupCommand) Run(ctx context.Context, a *app) (err error) {
	if _, err := os.Lstat(c.File); err == nil {
		return badInput("%s exists, and a backup never overwrites", c.File)
	}
	opened, err := installation.OpenAsItIs(ctx, a.place())
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, opened.Close()) }()
	backup, err := opened.BeginBackup(ctx, c.File)
	if errors.As(err, new(*fs.PathError)) {
		return badInput("%w", err)
	} else if err != nil {
		return err
	}
	defer backup.Close()

	a.workingWith(func() string { return fmt.Sprintf(" %d MB", backup.Size()/1e6) }, "Writing %s", c.File)
	if err := c.note(ctx, a, opened.DB); err != nil {
		return err
	}
	if err := backup.Write(ctx); err != nil {
		return err
	}
	return a.report(map[string]string{"file": c.File}, fmt.Sprintf("Wrote %s. Only a copy of %s opens it.", c.File, a.place().KeyFile()))
}

// note audits and signs, unless the schema is another release's.
func (backupCommand) note(ctx context.Context, a *app, books *db.DB) error {
	if schema, err := books.Schema(ctx); err != nil || schema != db.KnownSchema() {
		return err
	}
	err := eachInstitution(db.OnAnyDate(ctx), books, func(tx *db.Tx) error {
		tx.Audit("installation", "backup.made", phrase.Say("A backup was made."))
		return nil
	})
	if err == nil {
		a.checkpoint(ctx, books)
	}
	return err
}

const (
	backupDirVariable = "BURSAR_BACKUP_DIR"
	defaultKeep       = "14"
	maxKeep           = 3650
)

// backupPlan reads the variables of a server's daily backups.
func (a *app) backupPlan() (installation.Plan, error) {
	keep, err := strconv.Atoi(cmp.Or(a.Getenv("BURSAR_BACKUP_KEEP"), defaultKeep))
	plan := installation.Plan{Dir: a.Getenv(backupDirVariable), Keep: keep, Verify: a.verifyQuietly}
	switch {
	case err != nil || keep < 1 || keep > maxKeep:
		return plan, badInput("BURSAR_BACKUP_KEEP must be a number from 1 to %d", maxKeep)
	case plan.Dir != "" && a.place().DatabaseURL != "":
		return plan, badInput(`%s is for the private PostgreSQL. With DATABASE_URL, run "bursar backup" on a schedule of your own`, backupDirVariable)
	}
	return plan, nil
}

func (a *app) verifyQuietly(ctx context.Context, books *db.DB, folder evidencedb.Folder) error {
	report, err := verifyAll(ctx, &app{Console: Console{Err: io.Discard}, log: a.log}, books, folder)
	if err == nil && !report.OK {
		return fmt.Errorf("the restored books have %s, the first being: %s", counted(int64(len(report.Faults)), "fault", "faults"), report.Faults[0].Message)
	}
	return err
}
