package admindb

import (
	"context"
	"time"

	"bursar/db"
	"bursar/domain/phrase"
	"bursar/domain/site"
)

// SettingsVersions returns every version of the institution's settings, oldest first.
func SettingsVersions(ctx context.Context, tx *db.Tx) ([]site.SettingsVersion, error) {
	rows, err := db.Collect(ctx, tx, settingsColumns.Scan,
		`select `+settingsColumns.SQL()+` from settings where institution_id = $1 order by version`, tx.Institution())
	return db.Map(rows, func(r settingsRow) site.SettingsVersion {
		opened, intact := r.Open(tx)
		return site.SettingsVersion{Number: r.Version, At: r.at, By: r.by, Settings: opened, Broken: !intact}
	}), err
}

type settingsRow struct {
	db.StoredSettings
	at time.Time
	by string
}

var settingsColumns db.Row[settingsRow] = func(r *settingsRow) db.Fields {
	return db.Fields{
		db.Into("version", &r.Version), db.Into("changed_at", &r.at), db.Into("changed_by", &r.by), db.Into("value", &r.Value), db.Into("seal", &r.Seal),
	}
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
	saved, err := db.Value[int](ctx, tx, countSettingsSaves, aboutSettings(tx))
	if err != nil {
		return nil, err
	}
	if missing := saved - len(versions); missing > 0 {
		faults = append(faults, phrase.Say("Versions of the settings that were removed outside Bursar: {0}.", missing))
	}
	return faults, nil
}

const countSettingsSaves = `select count(*) from audit_records where subject = $1 and action = 'settings.changed'`

// newestSettings returns the number of the last version that is there, and of the last that was saved.
func newestSettings(ctx context.Context, tx *db.Tx) (present, saved int, err error) {
	err = tx.QueryRow(ctx, `select coalesce(max(version), 0), (`+countSettingsSaves+`) from settings where institution_id = $2`,
		aboutSettings(tx), tx.Institution()).Scan(&present, &saved)
	return present, max(present, saved), err
}

// GuardSettings locks the settings down if their newest version was removed, which brings
// back an older one whose seal is good.
func GuardSettings(ctx context.Context, tx *db.Tx) error {
	present, saved, err := newestSettings(ctx, tx)
	if err != nil || present == saved {
		return err
	}
	if err := tx.TakeDay(); err != nil {
		return err
	}
	return SaveSettings(ctx, tx, tx.Settings.LockedDown(tx.Now))
}
