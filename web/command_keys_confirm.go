package web

import (
	"context"
	"fmt"
	"path/filepath"

	"bursar/db"
	"bursar/db/monitordb"
	"bursar/domain/access"
	"bursar/domain/seal"
	"bursar/web/installation"
)

const maxKeyFileBytes = 1 << 20

type keysConfirmCommand struct {
	Copy string `arg:"" help:"A copy of keys.json, such as one on a stick that goes into the safe."`
}

func (keysConfirmCommand) Help() string {
	return `Checks that the file opens this site's backups, and is neither in the data directory nor beside the daily
backups. That ends the alert which asks for a copy. Keep it away from this machine.`
}

func (c keysConfirmCommand) Run(ctx context.Context, a *app) error {
	copied, err := readKeyCopy(c.Copy)
	if err != nil {
		return err
	}
	return a.withBooks(ctx, func(books *db.DB) error {
		if copied.Fingerprint() != books.Keys.Fingerprint() {
			return badInput("%s holds another site's keys", c.Copy)
		}
		err := books.Write(ctx, access.Operator(0), func(tx *db.Tx) error {
			state, err := monitordb.BackupState(ctx, tx)
			if err != nil {
				return err
			}
			if err := c.requireApart(a.place(), state.Made.File); err != nil {
				return err
			}
			return monitordb.ConfirmKeys(ctx, tx)
		})
		if err != nil {
			return err
		}
		return a.report(map[string]string{"file": c.Copy}, fmt.Sprintf("%s opens this site's backups. Keep it away from this machine.", c.Copy))
	})
}

func (c keysConfirmCommand) requireApart(place installation.Place, lastBackup string) error {
	for _, own := range []string{place.Dir, place.KeyFile()} {
		within, err := installation.Within(own, c.Copy)
		if err != nil {
			return err
		}
		if within {
			return badInput("%s would be lost with the data directory. Copy the keys to another place", c.Copy)
		}
	}
	// A folder that cannot be read does not hold the copy, which could be.
	if beside, _ := installation.Within(filepath.Dir(lastBackup), c.Copy); beside && lastBackup != "" {
		return badInput("%s is beside the backups, so whoever has them can open them. Move it to another place", c.Copy)
	}
	return nil
}

func readKeyCopy(path string) (*seal.Keyring, error) {
	file, err := readFile(path, maxKeyFileBytes)
	if err != nil {
		return nil, err
	}
	keys, err := seal.Parse(file)
	if err != nil {
		return nil, badInput("%s: %w", path, err)
	}
	return keys, nil
}
