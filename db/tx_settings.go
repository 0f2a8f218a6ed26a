package db

import (
	"context"
	"encoding/json"

	"bursar/domain/access"
	"bursar/domain/seal"
	"bursar/domain/settings"
)

// StoredSettings is one version of an institution's settings, as its row holds it.
type StoredSettings struct {
	Version int
	Value   string
	Seal    []byte
}

// Content is what its seal covers.
func (s StoredSettings) Content(institution access.InstitutionID) seal.Content {
	return seal.Of("settings/1").Int(int64(institution)).Int(int64(s.Version)).Text(s.Value)
}

// Open returns the settings, unless they were changed outside Bursar.
func (s StoredSettings) Open(tx *Tx) (opened settings.Settings, intact bool) {
	if !tx.Keys.Check(s.Content(tx.Institution()), s.Seal) || json.Unmarshal([]byte(s.Value), &opened) != nil {
		return settings.Settings{}, false
	}
	return opened, true
}

// takeSettings fails closed: in place of a version whose seal is broken, the
// transaction works under the last good one, locked down.
func (tx *Tx) takeSettings(ctx context.Context, newest StoredSettings) error {
	var intact bool
	if tx.Settings, intact = newest.Open(tx); intact {
		return nil
	}
	earlier, err := All[StoredSettings](ctx, tx,
		`select version, value, seal from settings where institution_id = $1 order by version desc`, tx.Institution())
	for _, stored := range earlier {
		if tx.Settings, intact = stored.Open(tx); intact {
			break
		}
	}
	tx.Settings = tx.Settings.LockedDown(tx.Now)
	return err
}
