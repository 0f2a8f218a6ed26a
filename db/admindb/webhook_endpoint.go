package admindb

import (
	"context"
	"slices"

	"github.com/jackc/pgx/v5"

	"bursar/db"
	"bursar/db/jobargs"
	"bursar/domain/ref"
	"bursar/domain/seal"
	"bursar/domain/site"
)

func endpointFields(e *site.Endpoint, sealed *[]byte) db.Fields {
	return db.Fields{
		db.Into("id", &e.ID), db.Into("institution_id", &e.Institution), db.Into("url", &e.URL), db.Into("topics", &e.Topics),
		db.Into("removed", &e.Removed), db.Into("seal", sealed),
	}
}

var selectEndpoints = `select ` + endpointFields(new(site.Endpoint), nil).SQL() + ` from webhook_endpoints where not removed `

func scanEndpoint(keys *seal.Keyring) pgx.RowToFunc[site.Endpoint] {
	return func(row pgx.CollectableRow) (e site.Endpoint, _ error) {
		var sealed []byte
		if err := endpointFields(&e, &sealed).Scan(row); err != nil {
			return site.Endpoint{}, err
		}
		e.Broken = !keys.Check(e.Content(), sealed)
		return e, nil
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

// BusyEndpoints returns the intact endpoints of any institution that are behind the audit trail, or have a delivery due.
func BusyEndpoints(ctx context.Context, tx *db.Tx) ([]site.Endpoint, error) {
	busy, err := db.Collect(ctx, tx, scanEndpoint(tx.Keys), selectEndpoints+`and (followed < (select max(id) from audit_records) or exists (
		select from webhook_deliveries where endpoint_id = webhook_endpoints.id and state = 'waiting' and due_at <= $1))`, tx.Now)
	return slices.DeleteFunc(busy, func(e site.Endpoint) bool { return e.Broken }), err
}

// Repair adds the job that delivers webhooks, if it is needed and missing. Posting inserts none, so that it stays fast.
func Repair(ctx context.Context, tx *db.Tx) error {
	busy, err := BusyEndpoints(ctx, tx)
	if err != nil || len(busy) == 0 {
		return err
	}
	return db.EnqueueMissing(ctx, tx, jobargs.DeliverWebhooks{})
}
