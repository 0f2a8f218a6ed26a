package installation

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"syscall"

	"bursar/db"
	"bursar/db/evidencedb"
	"bursar/db/monitordb"
)

// spareBytes is what a proof must leave free for the books themselves, which share its disk.
const spareBytes = 256 << 20

func (p Place) backupDir() string { return filepath.Join(p.Dir, "backups") }

// scratch is in the data directory and not beside the backups, since it holds the books unencrypted.
func (p Place) scratch() Place { return Place{Dir: filepath.Join(p.Dir, "scratch"), disposable: true} }

func (p Place) remove(ctx context.Context) error {
	if err := p.removeCluster(ctx); err != nil {
		return err
	}
	return os.RemoveAll(p.Dir)
}

// prove restores the last backup into a cluster of its own, and verifies it. No job runs there, so nothing is sent.
func (d *daily) prove(ctx context.Context) error {
	// A crash may have left one running.
	if err := d.place.scratch().remove(ctx); err != nil {
		return err
	}
	state, _, files, err := d.survey(ctx)
	if err != nil || !state.ProofDue(d.DB.Clock(), files) || state.Made.File == d.tried {
		return err
	}
	d.tried = state.Made.File
	if err := d.requireRoom(ctx); err != nil {
		return err
	}
	if err := errors.Join(d.restoreAndVerify(ctx, d.tried), d.place.scratch().remove(context.WithoutCancel(ctx))); err != nil {
		return err
	}
	d.log.Info("proved a backup by restoring it", "file", d.tried)
	return d.note(ctx, func(tx *db.Tx) error { return monitordb.NoteProof(ctx, tx, d.tried) })
}

// requireRoom allows for the copy and as much again for its write-ahead log.
func (d *daily) requireRoom(ctx context.Context) error {
	var size uint64
	if err := d.DB.Pool.QueryRow(ctx, `select pg_database_size(current_database())`).Scan(&size); err != nil {
		return err
	}
	var disk syscall.Statfs_t
	if err := syscall.Statfs(d.place.Dir, &disk); err != nil {
		return err
	}
	if free, needed := disk.Bavail*uint64(disk.Bsize), 2*size+spareBytes; free < needed {
		return fmt.Errorf("%s has %d MB free, and a trial restore needs %d MB", d.place.Dir, free/1e6, needed/1e6)
	}
	return nil
}

func (d *daily) restoreAndVerify(ctx context.Context, path string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	scratch := d.place.scratch()
	restored, err := Restore(ctx, scratch, file, d.DB.Keys, func(*db.Tx) error { return nil })
	if err != nil {
		return err
	}
	return errors.Join(d.plan.Verify(ctx, restored.DB, evidencedb.FolderIn(scratch.Dir, restored.DB.Keys)), restored.Close())
}
