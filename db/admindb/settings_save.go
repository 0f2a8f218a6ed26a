package admindb

import (
	"context"
	"encoding/json"

	"bursar/db"
	"bursar/domain/fault"
	"bursar/domain/phrase"
	"bursar/domain/settings"
	"bursar/domain/site"
)

// SaveSettings makes next the institution's settings, unless they already are. Where others
// may save at the same time, call tx.TakeDay before working next out.
func SaveSettings(ctx context.Context, tx *db.Tx, next settings.Settings) error {
	if err := next.Check(); err != nil {
		return err
	}
	if max(next.AccountingDay(tx.Now, tx.Zone), tx.ClosedThrough+1) < tx.Day {
		return fault.Conflict("day_would_go_back",
			"Work already falls on {0}, and this cut-off would move it back a day. Approve it after midnight, before the present cut-off.", tx.Day)
	}
	value, err := json.Marshal(next)
	if err != nil {
		return err
	}
	current, err := json.Marshal(tx.Settings)
	if err != nil || string(current) == string(value) {
		return err
	}
	_, saved, err := newestSettings(ctx, tx)
	if err != nil {
		return err
	}
	stored := db.StoredSettings{Version: saved + 1, Value: string(value)}
	_, err = tx.Exec(ctx, `
		insert into settings (institution_id, version, value, changed_at, changed_by, seal) values ($1, $2, $3, $4, $5, $6)`,
		tx.Institution(), stored.Version, stored.Value, tx.Now, tx.Actor.Ref, tx.Keys.Seal(stored.Content(tx.Institution())))
	if db.IsUniqueViolation(err) {
		return db.ErrRaced
	}
	if err != nil {
		return err
	}
	tx.Audit(aboutSettings(tx), "settings.changed", phrase.Say("Settings changed to version {0}.", stored.Version))
	for _, fact := range site.InstitutionFields.Describe(site.InstitutionFields.Compare(tx.Settings, next)) {
		tx.Audit(aboutSettings(tx), "settings.value_changed", phrase.Say("{0}: {1}", fact.Label, fact.Value))
	}
	for _, change := range tx.Settings.Rules.Changes(next.Rules) {
		tx.Audit(aboutSettings(tx), "settings.value_changed", change)
	}
	tx.Settings = next
	return nil
}

func aboutSettings(tx *db.Tx) db.Subject { return db.About("settings", tx.Institution()) }
