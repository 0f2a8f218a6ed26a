// Package installation opens a site: its data directory, its keys and its database.
//
// The data directory holds keys.json, checkpoints/, sent/ and, unless the site names a database of its own, postgres/
// and backups/.
package installation

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
	"time"

	"bursar/db"
	"bursar/db/pgserver"
	"bursar/db/sentlog"
	"bursar/domain/access"
	"bursar/domain/seal"
)

var (
	// ErrNotSetUp says that there are no books to open.
	ErrNotSetUp = errors.New("no site is set up")
	// ErrKeys says that the books cannot be opened with the keys at hand.
	ErrKeys = errors.New("the keys do not fit the database")
)

// Place says where a site keeps its state.
type Place struct {
	Dir         string
	DatabaseURL string // empty: the private PostgreSQL in Dir

	disposable bool
}

func (p Place) postgresDir() string { return filepath.Join(p.Dir, "postgres") }

// Installation is an open site. The caller must Close it.
type Installation struct {
	DB *db.DB
	// DatabaseURL may hold a password.
	DatabaseURL string

	place   Place
	private *pgserver.Server
}

// Open opens a site that has been set up, and brings its schema up to date. It makes no keys and no database.
func Open(ctx context.Context, place Place) (*Installation, error) {
	return openExisting(ctx, place, func(url, fingerprint string) (*seal.Keyring, error) {
		keys, err := keysOf(place, fingerprint)
		if err != nil {
			return nil, err
		}
		if err := db.Migrate(ctx, url); err != nil {
			return nil, err
		}
		return keys, requireNewest(ctx, place, url, keys)
	})
}

// OpenAsItIs is Open for a backup. It leaves the schema as it is, which may be another release's.
func OpenAsItIs(ctx context.Context, place Place) (*Installation, error) {
	return openExisting(ctx, place, func(url, fingerprint string) (*seal.Keyring, error) {
		keys, err := keysOf(place, fingerprint)
		if err != nil {
			return nil, err
		}
		return keys, requireNewest(ctx, place, url, keys)
	})
}

// OpenBlind is Open for an auditor who has no keys. It reads no key file, leaves the schema as it is, and can
// check no seal and write nothing.
func OpenBlind(ctx context.Context, place Place) (*Installation, error) {
	return openExisting(ctx, place, func(_, _ string) (*seal.Keyring, error) { return seal.Blind(), nil })
}

func openExisting(ctx context.Context, place Place, prepare preparation) (*Installation, error) {
	notSetUp := fmt.Errorf("%w in %s. Run \"bursar init SITE.yaml\", or check BURSAR_DATA and DATABASE_URL", ErrNotSetUp, place.Dir)
	if place.DatabaseURL == "" && !pgserver.Exists(place.postgresDir()) {
		return nil, notSetUp
	}
	return connect(ctx, place, func(url, fingerprint string) (*seal.Keyring, error) {
		if fingerprint == "" {
			return nil, notSetUp
		}
		return prepare(url, fingerprint)
	})
}

// SetUp runs load in one transaction, as the operator. For a new site it first makes the database and the keys;
// the keys are kept only if load succeeds.
func SetUp(ctx context.Context, place Place, now time.Time, load func(*db.Tx) error) (*Installation, error) {
	lock, err := place.lock() // two set-ups at once would each make keys
	if err != nil {
		return nil, err
	}
	defer lock.Close()

	var unsaved *seal.Keyring
	opened, err := connect(ctx, place, func(url, fingerprint string) (keys *seal.Keyring, err error) {
		if fingerprint != "" {
			keys, err = keysOf(place, fingerprint)
		} else if keys, err = readKeys(place); errors.Is(err, fs.ErrNotExist) {
			unsaved = seal.Generate()
			keys, err = unsaved, nil
		}
		if err != nil {
			return nil, err
		}
		return keys, db.Migrate(ctx, url)
	})
	if err != nil {
		return nil, err
	}
	err = opened.DB.At(now).Write(ctx, access.Operator(0), func(tx *db.Tx) error {
		if err := load(tx); err != nil || unsaved == nil {
			return err
		}
		return WriteKeys(place, unsaved) // on disk before anything sealed with them is committed
	})
	if err != nil {
		return nil, errors.Join(err, opened.Close())
	}
	return opened, nil
}

// lock makes the data directory if need be, and waits until no other set-up or restore is at work in it.
func (p Place) lock() (*os.File, error) {
	if err := os.MkdirAll(p.Dir, 0o700); err != nil {
		return nil, err
	}
	dir, err := os.Open(p.Dir)
	if err != nil {
		return nil, err
	}
	if err := syscall.Flock(int(dir.Fd()), syscall.LOCK_EX); err != nil {
		return nil, errors.Join(fmt.Errorf("lock %s: %w", p.Dir, err), dir.Close())
	}
	return dir, nil
}

// preparation readies a database and returns its keys. The fingerprint is empty for one that holds no books.
type preparation func(url, fingerprint string) (*seal.Keyring, error)

func connect(ctx context.Context, place Place, prepare preparation) (*Installation, error) {
	return attach(ctx, place, func(url string) (*seal.Keyring, error) {
		fingerprint, err := storedFingerprint(ctx, url)
		if err != nil {
			return nil, err
		}
		return prepare(url, fingerprint)
	})
}

func attach(ctx context.Context, place Place, prepare func(url string) (*seal.Keyring, error)) (_ *Installation, err error) {
	opened := &Installation{DatabaseURL: place.DatabaseURL, place: place}
	defer func() {
		if err != nil {
			err = errors.Join(err, opened.Close())
		}
	}()
	if place.DatabaseURL == "" {
		if opened.private, err = pgserver.Open(ctx, place.postgresDir(), pgserver.Options{Disposable: place.disposable}); err != nil {
			return nil, err
		}
		opened.DatabaseURL = opened.private.URL()
	}
	keys, err := prepare(opened.DatabaseURL)
	if err != nil {
		return nil, err
	}
	if opened.DB, err = db.Open(ctx, opened.DatabaseURL, keys); err != nil {
		return nil, err
	}
	opened.DB.Sent = sentlog.In(place.Dir)
	return opened, nil
}

// Close disconnects, and stops the private PostgreSQL unless another command is using it.
func (i *Installation) Close() error {
	if i.DB != nil {
		i.DB.Close()
	}
	if i.private != nil {
		return i.private.Close()
	}
	return nil
}
