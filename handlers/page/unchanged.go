package page

import (
	"bursar/db"
	"bursar/domain/settings/field"
	"bursar/views/ui"
)

// Unchanged is for a form that starts from the values in force, and so would undo a
// change made while it was open. The check refuses once they differ from those
// that the hidden field remembers.
func Unchanged(tx *db.Tx, values ...string) (hidden *ui.Field, check func() error) {
	inForce := tx.DerivedID("settings seen", values...).String()
	seen := inForce
	return ui.HiddenField("seen", &seen), func() error {
		if seen != inForce {
			return field.ErrChanged
		}
		return nil
	}
}
