package settingsdb

import (
	"context"
	"encoding/json"
	"time"

	"github.com/jackc/pgx/v5"

	"bursar/db"
	"bursar/domain/phrase"
	"bursar/domain/settings"
)

// Version is the settings as someone once saved them.
type Version struct {
	Number int
	At     time.Time
	By     string
	// Settings are the defaults if the seal is Broken, as they were for transactions.
	Settings settings.Settings
	Broken   bool
}

// Versions returns every version of the institution's settings, oldest first.
func Versions(ctx context.Context, tx *db.Tx) ([]Version, error) {
	return db.Collect(ctx, tx, func(source pgx.CollectableRow) (v Version, err error) {
		var (
			value  string
			sealed []byte
		)
		if err := source.Scan(&v.Number, &v.At, &v.By, &value, &sealed); err != nil {
			return v, err
		}
		v.Broken = !tx.Keys.Check(db.SettingsContent(tx.Institution(), v.Number, value), sealed) || json.Unmarshal([]byte(value), &v.Settings) != nil
		return v, nil
	}, `select version, changed_at, changed_by, value, seal from settings where institution_id = $1 order by version`, tx.Institution())
}

// Verify names each version that was changed or removed outside Bursar. The audit
// trail tells how many there should be.
func Verify(ctx context.Context, tx *db.Tx) (faults []phrase.Message, err error) {
	versions, err := Versions(ctx, tx)
	if err != nil {
		return nil, err
	}
	for _, version := range versions {
		if version.Broken {
			faults = append(faults, phrase.Say("Version {0} of the settings was changed outside Bursar.", version.Number))
		}
	}
	saved, err := db.Value[int](ctx, tx, `select count(*) from audit_records where subject = $1 and action = 'settings.changed'`, about(tx))
	if missing := saved - len(versions); missing > 0 {
		faults = append(faults, phrase.Say("Versions of the settings that were removed outside Bursar: {0}.", missing))
	}
	return faults, err
}
