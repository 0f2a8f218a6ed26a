package setupdb

import (
	"context"

	"bursar/db"
)

// Progress says what a new institution has so far.
type Progress struct{ Reviewer, Clerk, Channel, Prisoner bool }

// ReadProgress is cheap enough for every home page.
func ReadProgress(ctx context.Context, tx *db.Tx) (Progress, error) {
	return db.One[Progress](ctx, tx, `
		select exists (select from staff where institution_id = $1 and role = 'supervisor'),
			exists (select from staff where institution_id = $1 and role = 'clerk'),
			exists (select from channels),
			exists (select from accounts where institution_id = $1 and kind = 'prisoner')`, tx.Institution())
}
