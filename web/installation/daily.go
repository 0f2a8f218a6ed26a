package installation

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"bursar/db"
	"bursar/db/evidencedb"
	"bursar/db/monitordb"
	"bursar/domain/access"
	"bursar/domain/fault"
	"bursar/domain/monitor"
)

const (
	lookEvery  = time.Minute
	retryAfter = 15 * time.Minute
)

// Plan says how a server keeps daily backups.
type Plan struct {
	// Dir is empty for a folder in the data directory. Any other must exist, so that a disk which is not mounted shows.
	Dir  string
	Keep int
	// Verify fails if restored books have a fault.
	Verify func(context.Context, *db.DB, evidencedb.Folder) error
}

// BackUpDaily makes, prunes and proves the backups of a private PostgreSQL until ctx ends. With any other it only
// records that it makes none.
func (i *Installation) BackUpDaily(ctx context.Context, plan Plan, log *slog.Logger) {
	d := daily{Installation: i, plan: plan, log: log}
	for {
		wait := lookEvery
		switch err := d.runDue(ctx); {
		case ctx.Err() != nil, err == nil && i.private == nil:
			return
		case err != nil && fault.Code(err) != db.ClockLeapt:
			log.Error("the daily backups need attention", "error", err)
			wait = retryAfter
		}
		select {
		case <-ctx.Done():
			return
		case <-time.After(wait):
		}
	}
}

type daily struct {
	*Installation
	plan Plan
	log  *slog.Logger
	// tried is the last file that this process set out to prove. One that failed would only fail again.
	tried string
}

func (d *daily) runDue(ctx context.Context) error {
	if err := d.note(ctx, func(tx *db.Tx) error { return monitordb.ScheduleBackups(ctx, tx, d.private != nil) }); err != nil || d.private == nil {
		return err
	}
	// Servers that share the directory leave the work to whichever came first.
	lock, err := os.OpenFile(filepath.Join(d.place.postgresDir(), "backup.lock"), os.O_CREATE|os.O_RDONLY, 0o644)
	if err != nil {
		return err
	}
	defer lock.Close()
	if err := syscall.Flock(int(lock.Fd()), syscall.LOCK_EX|syscall.LOCK_NB); errors.Is(err, syscall.EWOULDBLOCK) {
		return nil
	} else if err != nil {
		return err
	}
	if err := d.attempt(ctx, d.backUp, monitordb.NoteFailedBackup); err != nil {
		return fmt.Errorf("back up: %w", err)
	}
	if err := d.attempt(ctx, d.prove, monitordb.NoteFailedProof); err != nil {
		return fmt.Errorf("prove a backup: %w", err)
	}
	return nil
}

func (d *daily) note(ctx context.Context, write func(*db.Tx) error) error {
	return d.DB.Write(ctx, access.System(0), write)
}

// attempt records a failure, unless it is only that the server is stopping.
func (d *daily) attempt(ctx context.Context, work func(context.Context) error, failed func(context.Context, *db.Tx) error) error {
	err := work(ctx)
	if err == nil || ctx.Err() != nil {
		return err
	}
	return errors.Join(err, d.note(ctx, func(tx *db.Tx) error { return failed(ctx, tx) }))
}

// survey returns the folder's own backups, by their full paths, and removes the drafts that a crash left there.
func (d *daily) survey(ctx context.Context) (state monitor.BackupState, folder string, files []string, err error) {
	if folder, err = filepath.Abs(cmp.Or(d.plan.Dir, d.place.backupDir())); err != nil {
		return state, "", nil, err
	}
	if d.plan.Dir == "" {
		if err := os.MkdirAll(folder, 0o700); err != nil {
			return state, "", nil, err
		}
	}
	entries, err := os.ReadDir(folder)
	if err != nil {
		return state, "", nil, err
	}
	site := d.DB.Keys.Fingerprint()
	for _, entry := range entries {
		path := filepath.Join(folder, entry.Name())
		drafted, _, isDraft := strings.Cut(strings.TrimPrefix(entry.Name(), "."), draftSuffix)
		if monitor.IsBackupName(site, entry.Name()) {
			files = append(files, path)
		} else if isDraft && monitor.IsBackupName(site, drafted) {
			if err := os.Remove(path); err != nil {
				return state, "", nil, err
			}
		}
	}
	state, err = db.Read(ctx, d.DB, access.System(0), func(tx *db.Tx) (monitor.BackupState, error) { return monitordb.BackupState(ctx, tx) })
	return state, folder, files, err
}

func (d *daily) backUp(ctx context.Context) error {
	state, folder, files, err := d.survey(ctx)
	if err != nil || !state.BackupDue(d.DB.Clock(), files) {
		return err
	}
	inside, err := Within(d.place.Dir, folder)
	if err != nil {
		return err
	}
	file := filepath.Join(folder, monitor.BackupName(d.DB.Keys.Fingerprint(), d.DB.Clock()))
	draft, err := d.BeginBackup(ctx, file)
	if err != nil {
		return err
	}
	defer draft.Close()
	if err := draft.Write(ctx); err != nil {
		return err
	}
	if err := d.note(ctx, func(tx *db.Tx) error { return monitordb.NoteBackup(ctx, tx, file, !inside) }); err != nil {
		return err
	}
	d.log.Info("made the daily backup", "file", file, "bytes", draft.Size())
	state.Made.File = file
	for _, old := range state.Surplus(files, d.plan.Keep) {
		// The backup stands, and trying again would only add to the files that cannot be removed.
		if err := os.Remove(old); err != nil {
			d.log.Warn("an old backup was not removed", "error", err)
		}
	}
	return nil
}

// Within reports whether path is dir or lies under it, however either is spelled. Both must exist.
func Within(dir, path string) (bool, error) {
	top, err := os.Stat(dir)
	if err != nil {
		return false, err
	}
	if path, err = filepath.Abs(path); err != nil {
		return false, err
	}
	if path, err = filepath.EvalSymlinks(path); err != nil {
		return false, err
	}
	for ; ; path = filepath.Dir(path) {
		info, err := os.Stat(path)
		if err != nil || os.SameFile(top, info) || path == filepath.Dir(path) {
			return err == nil && os.SameFile(top, info), err
		}
	}
}
