package installation

import (
	"archive/zip"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"bursar/db"
	"bursar/db/evidencedb"
	"bursar/db/pgserver"
	"bursar/domain/fault"
	"bursar/domain/seal"
)

// Restore loads a backup into a place that holds no books, and opens it. It reads the whole file before it changes
// anything, and the database is loaded whole or not at all.
func Restore(ctx context.Context, place Place, file string) (*Installation, error) {
	archive, err := zip.OpenReader(file)
	if err != nil {
		return nil, damaged(file, err)
	}
	defer archive.Close()
	keys, err := checkBackup(&archive.Reader)
	if err != nil {
		return nil, damaged(file, err)
	}
	// Keys that are here already stay if they are the same site's and no older.
	if present, err := readKeys(place); err == nil && present.Fingerprint() != keys.Fingerprint() {
		return nil, fmt.Errorf("%w: %s is another site's. Restore into an empty data directory", ErrKeys, place.KeyFile())
	} else if err == nil && present.SealingKeys() > keys.SealingKeys() {
		keys = present
	}
	if err := os.MkdirAll(place.Dir, 0o700); err != nil {
		return nil, err
	}
	return connect(ctx, place, func(url, _ string) (*seal.Keyring, error) {
		if err := requireEmpty(ctx, url); err != nil {
			return nil, err
		}
		if err := errors.Join(WriteKeys(place, keys), restoreCheckpoints(archive, place)); err != nil {
			return nil, err
		}
		load, err := pgserver.Client(ctx, "pg_restore", url, "--single-transaction", "--no-owner", "--no-privileges", "--no-comments")
		if err != nil {
			return nil, err
		}
		if load.Stdin, err = archive.Open(dumpEntry); err != nil {
			return nil, err
		}
		if err := run(load); err != nil {
			return nil, err
		}
		return keys, db.Migrate(ctx, url)
	})
}

func damaged(file string, cause error) error {
	return fault.Invalid("damaged_backup", "{0} is not a whole backup ({1}). Nothing was changed.", file, cause)
}

// checkBackup reads every entry, which checks its CRC, and returns the keys.
func checkBackup(archive *zip.Reader) (*seal.Keyring, error) {
	if archive.Comment != backupComment {
		return nil, errors.New("it was not made by this or an earlier Bursar")
	}
	for _, entry := range archive.File {
		content, err := entry.Open()
		if err == nil {
			_, err = io.Copy(io.Discard, content)
		}
		if err != nil {
			return nil, fmt.Errorf("%s: %w", entry.Name, err)
		}
	}
	if _, err := fs.Stat(archive, dumpEntry); err != nil {
		return nil, err
	}
	keys, err := fs.ReadFile(archive, keysEntry)
	if err != nil {
		return nil, err
	}
	return seal.Parse(keys)
}

func requireEmpty(ctx context.Context, url string) error {
	database, err := db.Open(ctx, url, nil)
	if err != nil {
		return err
	}
	defer database.Close()
	var used bool
	err = database.Pool.QueryRow(ctx, `select exists (select from pg_tables where schemaname = current_schema())`).Scan(&used)
	if used {
		return fault.Invalid("database_not_empty",
			"The database already has tables, and a restore never overwrites. Use an empty data directory, or an empty database.")
	}
	return err
}

// restoreCheckpoints leaves a series that is here already, which may be ahead of the backup and so shows it for what it is.
func restoreCheckpoints(archive fs.FS, place Place) error {
	folder := filepath.Join(place.Dir, evidencedb.FolderName)
	if _, err := fs.Stat(archive, evidencedb.FolderName); err != nil || exists(folder) {
		return nil
	}
	names, err := fs.Glob(archive, checkpointEntries)
	if err != nil {
		return err
	}
	draft, err := os.MkdirTemp(place.Dir, ".checkpoints")
	if err != nil {
		return err
	}
	defer os.RemoveAll(draft)
	for _, name := range names {
		content, err := fs.ReadFile(archive, name)
		if err != nil {
			return err
		}
		if err := os.WriteFile(filepath.Join(draft, filepath.Base(name)), content, 0o444); err != nil {
			return err
		}
	}
	return os.Rename(draft, folder)
}
