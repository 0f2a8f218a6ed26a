package reconciledb

import (
	"cmp"
	"context"
	"errors"

	"bursar/db"
)

var errRehearsed = errors.New("the rehearsal is rolled back")

// rehearse does the work and rolls it back, and returns the work's own error. What people are shown
// beforehand thus comes from the code that will run, and cannot promise what that would not do.
func rehearse(ctx context.Context, tx *db.Tx, work func(*db.Tx) error) error {
	err := tx.Try(ctx, func(tx *db.Tx) error { return cmp.Or(work(tx), errRehearsed) })
	if errors.Is(err, errRehearsed) {
		return nil
	}
	return err
}
