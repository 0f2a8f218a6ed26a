package admindb

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5"

	"bursar/db"
	"bursar/domain/phrase"
	"bursar/domain/settings"
)

// SettingsVersion is the settings as someone once saved them.
type SettingsVersion struct {
	Number int
	At     time.Time
	By     string
	// Settings are the defaults if the seal is Broken.
	Settings settings.Settings
	Broken   bool
}

// SettingsVersions returns every version of the institution's settings, oldest first.
func SettingsVersions(ctx context.Context, tx *db.Tx) ([]SettingsVersion, error) {
	return db.Collect(ctx, tx, func(source pgx.CollectableRow) (v SettingsVersion, err error) {
		var stored db.StoredSettings
		if err := source.Scan(&stored.Version, &v.At, &v.By, &stored.Value, &stored.Seal); err != nil {
			return v, err
		}
		opened, intact := stored.Open(tx)
		v.Number, v.Settings, v.Broken = stored.Version, opened, !intact
		return v, nil
	}, `select version, changed_at, changed_by, value, seal from settings where institution_id = $1 order by version`, tx.Institution())
}

// VerifySettings names each version that was changed or removed outside Bursar. The audit
// trail tells how many there should be.
func VerifySettings(ctx context.Context, tx *db.Tx) (faults []phrase.Message, err error) {
	versions, err := SettingsVersions(ctx, tx)
	if err != nil {
		return nil, err
	}
	for _, version := range versions {
		if version.Broken {
			faults = append(faults, phrase.Say("Version {0} of the settings was changed outside Bursar.", version.Number))
		}
	}
	saved, err := db.Value[int](ctx, tx, countSaves, aboutSettings(tx))
	if missing := saved - len(versions); missing > 0 {
		faults = append(faults, phrase.Say("Versions of the settings that were removed outside Bursar: {0}.", missing))
	}
	return faults, err
}

const countSaves = `select count(*) from audit_records where subject = $1 and action = 'settings.changed'`

// newest returns the number of the last version that is there, and of the last that was saved.
func newest(ctx context.Context, tx *db.Tx) (present, saved int, err error) {
	err = tx.QueryRow(ctx, `select coalesce(max(version), 0), (`+countSaves+`) from settings where institution_id = $2`,
		aboutSettings(tx), tx.Institution()).Scan(&present, &saved)
	return present, max(present, saved), err
}

// GuardSettings locks the settings down if their newest version was removed, which brings
// back an older one whose seal is good.
func GuardSettings(ctx context.Context, tx *db.Tx) error {
	present, saved, err := newest(ctx, tx)
	if err != nil || present == saved {
		return err
	}
	if err := tx.TakeDay(); err != nil {
		return err
	}
	return SaveSettings(ctx, tx, tx.Settings.LockedDown(tx.Now))
}
