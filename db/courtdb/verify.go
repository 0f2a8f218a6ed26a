package courtdb

import (
	"context"

	"bursar/db"
	"bursar/domain/phrase"
)

// Verify is the db.Check of the orders' seals.
func Verify(ctx context.Context, tx *db.Tx) (faults []phrase.Message, _ error) {
	all, err := where(ctx, tx, `true`)
	for _, one := range all {
		if one.Broken {
			faults = append(faults, db.Tampered(phrase.Say("Court order {0}", one.No)).Message)
		}
	}
	return faults, err
}
