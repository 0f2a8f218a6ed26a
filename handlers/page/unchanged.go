package page

import (
	"slices"

	"bursar/db"
	"bursar/domain/site"
	"bursar/views/ui"
)

// From is for a form that starts from the values in force, and so would undo a change
// made while it was open. It remembers them, and is refused once they differ.
func (f Form) From(tx *db.Tx, values ...string) Form {
	inForce := tx.DerivedID("settings seen", values...).String()
	seen, summarise, run := inForce, f.Summary, f.Run
	f.Fields = append(slices.Clip(f.Fields), ui.HiddenField("seen", &seen))
	if summarise != nil {
		f.Summary = func(summary *ui.Summary) error {
			if seen != inForce {
				return site.ErrFieldChanged
			}
			return summarise(summary)
		}
	}
	f.Run = func(key string) (Done, error) {
		if seen != inForce {
			return Done{}, site.ErrFieldChanged
		}
		return run(key)
	}
	return f
}
