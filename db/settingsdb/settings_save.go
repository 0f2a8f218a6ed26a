// Package settingsdb stores each institution's settings, version by version.
// Every transaction reads the latest into db.Tx.Settings.
package settingsdb

import (
	"context"
	"encoding/json"

	"bursar/db"
	"bursar/domain/phrase"
	"bursar/domain/settings"
)

// Save makes next the institution's settings, unless they already are.
func Save(ctx context.Context, tx *db.Tx, next settings.Settings) error {
	if err := next.Check(); err != nil {
		return err
	}
	value, err := json.Marshal(next)
	if err != nil {
		return err
	}
	current, err := json.Marshal(tx.Settings)
	if err != nil || string(current) == string(value) {
		return err
	}
	version, err := db.Value[int](ctx, tx, `select coalesce(max(version), 0) + 1 from settings where institution_id = $1`, tx.Institution())
	if err != nil {
		return err
	}
	_, err = tx.Exec(ctx, `
		insert into settings (institution_id, version, value, changed_at, changed_by, seal) values ($1, $2, $3, $4, $5, $6)`,
		tx.Institution(), version, string(value), tx.Now, tx.Actor.Ref,
		tx.Keys.Seal(db.SettingsContent(tx.Institution(), version, string(value))))
	if db.IsUniqueViolation(err) {
		return db.ErrRaced
	}
	if err != nil {
		return err
	}
	tx.Settings = next
	tx.Audit(db.About("settings", tx.Institution()), "settings.changed", phrase.Say("Settings changed to version {0}.", version))
	return nil
}
