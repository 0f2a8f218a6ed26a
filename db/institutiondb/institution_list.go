package institutiondb

import (
	"context"

	"bursar/db"
)

// All is List within a transaction.
func All(ctx context.Context, tx *db.Tx) ([]Institution, error) {
	return db.All[Institution](ctx, tx, selectAll+` order by id`)
}
