package installation

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/natefinch/atomic"

	"bursar/db"
	"bursar/domain/seal"
)

// KeyFile is the path of the site's secrets.
func (p Place) KeyFile() string { return filepath.Join(p.Dir, "keys.json") }

func readKeys(place Place) (*seal.Keyring, error) {
	file, err := os.ReadFile(place.KeyFile())
	if err != nil {
		return nil, err
	}
	keys, err := seal.Parse(file)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", place.KeyFile(), err)
	}
	return keys, nil
}

// keysOf returns the keys that sealed a database. New ones are no answer to their loss: every seal would break.
func keysOf(place Place, fingerprint string) (*seal.Keyring, error) {
	const advice = "Set BURSAR_DATA to the site's data directory, or put a copy of the file back"
	keys, err := readKeys(place)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, fmt.Errorf("%w: it holds books, and %s is missing. %s", ErrKeys, place.KeyFile(), advice)
	case err != nil:
		return nil, fmt.Errorf("%w: %w. %s", ErrKeys, err, advice)
	case keys.Fingerprint() != fingerprint:
		return nil, fmt.Errorf("%w: %s is another site's. %s", ErrKeys, place.KeyFile(), advice)
	}
	return keys, nil
}

// requireNewest refuses a key file from before a rotation, under which sound seals would seem broken.
func requireNewest(ctx context.Context, place Place, url string, keys *seal.Keyring) error {
	books, err := db.Open(ctx, url, keys)
	if err != nil {
		return err
	}
	defer books.Close()
	var rotated bool
	err = books.Pool.QueryRow(ctx, `select sealing_keys > $1 from installation`, keys.SealingKeys()).Scan(&rotated)
	if rotated {
		return fmt.Errorf("%w: %s is from before the last rotation. Copy the newest one here", ErrKeys, place.KeyFile())
	}
	return err
}

// WriteKeys replaces the key file in one durable step. A new file is for its owner's eyes alone.
func WriteKeys(place Place, keys *seal.Keyring) error {
	file, err := keys.Export()
	if err != nil {
		return err
	}
	if err := atomic.WriteFile(place.KeyFile(), bytes.NewReader(file)); err != nil {
		return err
	}
	return syncPath(place.Dir)
}

// storedFingerprint names the keys that sealed the database. It is empty if nothing has been stored, and it
// changes nothing, so that a mistyped DATABASE_URL gets no tables.
func storedFingerprint(ctx context.Context, url string) (string, error) {
	unsealed, err := db.Open(ctx, url, nil)
	if err != nil {
		return "", err
	}
	defer unsealed.Close()
	var migrated, interrupted bool
	err = unsealed.Pool.QueryRow(ctx, `select to_regclass('installation') is not null, to_regclass($1) is not null`, unfinished).Scan(&migrated, &interrupted)
	if interrupted {
		return "", errInterrupted
	}
	if err != nil || !migrated {
		return "", err
	}
	var fingerprint string
	err = unsealed.Pool.QueryRow(ctx, `select coalesce(max(key_fingerprint), '') from installation`).Scan(&fingerprint)
	return fingerprint, err
}
