package admindb

import (
	"context"

	"github.com/jackc/pgx/v5"

	"bursar/db"
	"bursar/domain/ref"
	"bursar/domain/seal"
	"bursar/domain/site"
)

const selectEndpoints = `select id, institution_id, url, topics, removed, seal from webhook_endpoints where not removed `

func scanEndpoint(keys *seal.Keyring) pgx.RowToFunc[site.Endpoint] {
	return func(row pgx.CollectableRow) (e site.Endpoint, err error) {
		var sealed []byte
		err = row.Scan(&e.ID, &e.Institution, &e.URL, &e.Topics, &e.Removed, &sealed)
		e.Broken = !keys.Check(e.Content(), sealed)
		return e, err
	}
}

// Endpoints returns the institution's.
func Endpoints(ctx context.Context, tx *db.Tx) ([]site.Endpoint, error) {
	return db.Collect(ctx, tx, scanEndpoint(tx.Keys), selectEndpoints+`and institution_id = $1 order by url`, tx.Institution())
}

// Endpoint returns one of the institution's, or db.ErrNotFound.
func Endpoint(ctx context.Context, tx *db.Tx, id ref.ID) (site.Endpoint, error) {
	return db.CollectOne(ctx, tx, scanEndpoint(tx.Keys), selectEndpoints+`and institution_id = $1 and id = $2`, tx.Institution(), id)
}

// BusyEndpoints returns the endpoints of any institution that are behind the audit trail, or have a delivery due.
func BusyEndpoints(ctx context.Context, books *db.DB) ([]site.Endpoint, error) {
	rows, err := books.Pool.Query(ctx, selectEndpoints+`and (followed < (select max(id) from audit_records) or exists (
		select from webhook_deliveries where endpoint_id = webhook_endpoints.id and state = 'waiting' and due_at <= $1))`, books.Clock())
	if err != nil {
		return nil, err
	}
	return pgx.CollectRows(rows, scanEndpoint(books.Keys))
}
