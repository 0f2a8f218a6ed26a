package installation

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"bursar/db/evidencedb"
	"bursar/db/pgserver"
	"bursar/db/sentlog"
)

// ErrRealSite refuses to use a site's data directory for the demo.
var ErrRealSite = errors.New("holds a real site")

const demoNotice = "This directory belongs to \"bursar demo\", which erases its books each time it starts.\n"

func (p Place) demoMarker() string { return filepath.Join(p.Dir, "DEMO") }

// DemoClientKeyFile holds the private key of the demo's API client.
func (p Place) DemoClientKeyFile() string { return filepath.Join(p.Dir, "till.pem") }

// state lists what Bursar keeps in a data directory.
func (p Place) state() []string {
	return []string{p.KeyFile(), filepath.Join(p.Dir, evidencedb.PositionName), p.postgresDir(), filepath.Join(p.Dir, evidencedb.FolderName), filepath.Join(p.Dir, sentlog.FolderName)}
}

// IsDemo reports whether the place holds the demo, whose passwords are public and whose books do not last.
func (p Place) IsDemo() bool { return exists(p.demoMarker()) }

// ClearForDemo empties a directory of the last demo's books, or marks one that has never held any.
func ClearForDemo(ctx context.Context, place Place) error {
	if !place.IsDemo() {
		if slices.ContainsFunc(place.state(), exists) {
			return fmt.Errorf("%s %w", place.Dir, ErrRealSite)
		}
		if err := os.MkdirAll(place.Dir, 0o700); err != nil {
			return err
		}
		return os.WriteFile(place.demoMarker(), []byte(demoNotice), 0o600)
	}
	if err := pgserver.Erase(ctx, place.postgresDir()); err != nil {
		return fmt.Errorf("clear the last demo from %s: %w", place.Dir, err)
	}
	for _, path := range append(place.state(), place.DemoClientKeyFile()) {
		if err := os.RemoveAll(path); err != nil {
			return err
		}
	}
	return nil
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}
