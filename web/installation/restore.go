package installation

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"bursar/db"
	"bursar/db/evidencedb"
	"bursar/db/pgserver"
	"bursar/domain/access"
	"bursar/domain/fault"
	"bursar/domain/seal"
)

// unfinished is a table that stands from before a restore's load until its last commit. No command opens a database
// that has it, so a crash cannot leave books that pass for the newest.
const unfinished = "unfinished_restore"

var errInterrupted = fault.Invalid("restore_interrupted", "A restore into this database was interrupted. Run it again, with the same file.")

// Restore loads a backup into a place that holds no books, runs note as the operator, and returns the open site.
// Without keys it tries those of the place. A backup that is refused leaves the place as it was.
func Restore(ctx context.Context, place Place, file *os.File, keys *seal.Keyring, note func(*db.Tx) error) (*Installation, error) {
	present, _ := readKeys(place) // one that cannot be read is replaced
	backup, err := readArchive(file, cmp.Or(keys, present))
	if err != nil {
		return nil, err
	}
	if present != nil && present.Fingerprint() != backup.keys.Fingerprint() {
		return nil, fmt.Errorf("%w: %s is another site's. Restore into an empty data directory", ErrKeys, place.KeyFile())
	}
	newest := newestKeys(backup.keys, keys, present)

	hadDir := exists(place.Dir)
	lock, err := place.lock()
	if err != nil {
		return nil, err
	}
	defer lock.Close()
	hadCluster, loaded := exists(place.postgresDir()), false
	opened, err := attach(ctx, place, func(url string) (*seal.Keyring, error) {
		if err := backup.load(ctx, url); err != nil {
			return nil, err
		}
		loaded = true
		if err := errors.Join(WriteKeys(place, newest), restoreCheckpoints(backup, place)); err != nil {
			return nil, err
		}
		return newest, db.Migrate(ctx, url)
	})
	if err != nil {
		if !loaded && !hadCluster {
			err = errors.Join(err, place.removeCluster(context.WithoutCancel(ctx)))
		}
		if !loaded && !hadDir {
			err = errors.Join(err, os.Remove(place.Dir))
		}
		return nil, err
	}
	if err := Adopt(ctx, opened.DB); err != nil {
		return nil, errors.Join(err, opened.Close())
	}
	err = opened.DB.Write(db.OnAnyDate(ctx), access.Operator(0), func(tx *db.Tx) error {
		if _, err := tx.Exec(ctx, `drop table `+unfinished); err != nil {
			return err
		}
		return note(tx)
	})
	if err != nil {
		return nil, errors.Join(err, opened.Close())
	}
	return opened, nil
}

// newestKeys keeps a rotation that came after the backup, which may have been made because a key had leaked.
func newestKeys(newest *seal.Keyring, others ...*seal.Keyring) *seal.Keyring {
	for _, other := range others {
		if other != nil && other.Follows(newest) {
			newest = other
		}
	}
	return newest
}

func (p Place) removeCluster(ctx context.Context) error {
	if err := pgserver.Erase(ctx, p.postgresDir()); err != nil {
		return err
	}
	return os.RemoveAll(p.postgresDir())
}

// load puts the dump in an empty database, whole or not at all, unless an interrupted restore has done so.
func (a *archive) load(ctx context.Context, url string) error {
	database, err := db.Open(ctx, url, nil)
	if err != nil {
		return err
	}
	defer database.Close()
	const anyTable = `exists (select from pg_tables where schemaname = current_schema() and tablename <> '` + unfinished + `')`
	var used, resumed bool
	err = database.Pool.QueryRow(ctx, `select `+anyTable+`, obj_description(to_regclass($1), 'pg_class') is not distinct from $2`,
		unfinished, a.id).Scan(&used, &resumed)
	switch {
	case err != nil || used && resumed:
		return err
	case used:
		return fault.Invalid("database_not_empty",
			"The database already has tables, and a restore never overwrites. Use an empty data directory, or an empty database.")
	}
	load, err := pgserver.Client(ctx, "pg_restore", url, "--single-transaction", "--no-owner", "--no-privileges", "--no-comments")
	if err != nil {
		return err
	}
	if load.Stdin, err = a.Open(dumpEntry); err != nil {
		return err
	}
	if _, err := database.Pool.Exec(ctx, fmt.Sprintf(`create table if not exists %s (); comment on table %[1]s is '%s'`, unfinished, a.id)); err != nil {
		return err
	}
	failure := run(load)
	if failure == nil {
		// A dump has no statistics, and without them the first queries get poor plans.
		_, err = database.Pool.Exec(ctx, `analyze`)
		return err
	}
	// The mark stays if the load did commit, and only its answer was lost.
	_, err = database.Pool.Exec(context.WithoutCancel(ctx), `do $$ begin if not `+anyTable+` then drop table `+unfinished+`; end if; end $$`)
	if err := cmp.Or(ctx.Err(), err); err != nil {
		return errors.Join(failure, err)
	}
	return fault.Invalid("unloadable_backup",
		"PostgreSQL could not load {0}, and nothing was changed. It needs a server no older than the pg_dump that made it. {1}", a.name, failure)
}

// restoreCheckpoints leaves a series that is here already, which may be ahead of the backup and so shows it for what it is.
func restoreCheckpoints(archive fs.FS, place Place) error {
	folder := filepath.Join(place.Dir, evidencedb.FolderName)
	names, err := fs.Glob(archive, checkpointEntries)
	if err != nil || len(names) == 0 || exists(folder) {
		return err
	}
	draft := filepath.Join(place.Dir, "."+evidencedb.FolderName+draftSuffix)
	if err := errors.Join(os.RemoveAll(draft), os.Mkdir(draft, 0o750)); err != nil {
		return err
	}
	for _, name := range names {
		content, err := fs.ReadFile(archive, name)
		if err != nil {
			return err
		}
		path := filepath.Join(draft, filepath.Base(name))
		if err := os.WriteFile(path, content, 0o444); err != nil {
			return err
		}
		if err := syncPath(path); err != nil {
			return err
		}
	}
	return errors.Join(syncPath(draft), os.Rename(draft, folder), syncPath(place.Dir))
}
