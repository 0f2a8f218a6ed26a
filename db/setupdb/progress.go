package setupdb

import (
	"context"

	"bursar/db"
	"bursar/db/channeldb"
)

// Progress says what a new institution has so far.
type Progress struct{ Reviewer, Clerk, Channel, Prisoner bool }

// ReadProgress is cheap enough for every home page.
func ReadProgress(ctx context.Context, tx *db.Tx) (Progress, error) {
	// The channels that count are those on the set-up page, which leaves out other institutions'.
	channels, err := channeldb.Codes(ctx, tx)
	if err != nil {
		return Progress{}, err
	}
	return db.One[Progress](ctx, tx, `
		select exists (select from staff where institution_id = $1 and role = 'supervisor' and active),
			exists (select from staff where institution_id = $1 and role = 'clerk' and active),
			$2::boolean,
			exists (select from accounts where institution_id = $1 and kind = 'prisoner')`, tx.Institution(), len(channels) > 0)
}
