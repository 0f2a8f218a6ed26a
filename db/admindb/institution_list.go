package admindb

import (
	"context"

	"bursar/db"
)

// ListInstitutions is List within a transaction.
func ListInstitutions(ctx context.Context, tx *db.Tx) ([]Institution, error) {
	return db.All[Institution](ctx, tx, selectAll+` order by id`)
}
