package admindb

import (
	"context"

	"github.com/jackc/pgx/v5"

	"bursar/db"
	"bursar/domain/fault"
	"bursar/domain/phrase"
	"bursar/domain/site"
)

const deliveryColumns = `d.no, d.id, d.endpoint_id, e.url, d.type, d.body, d.seal, d.made_at, d.state, d.tries, d.due_at, d.result`

// TakeDueDeliveries counts a try of up to limit deliveries that are due, and keeps them from other servers.
func TakeDueDeliveries(ctx context.Context, tx *db.Tx, e site.Endpoint, limit int) ([]site.Delivery, error) {
	return db.All[site.Delivery](ctx, tx, `
		update webhook_deliveries d set tries = tries + 1, due_at = $3 from webhook_endpoints e
		where e.id = d.endpoint_id and d.no = any(array(
			select no from webhook_deliveries where endpoint_id = $1 and state = 'waiting' and due_at <= $2
			order by due_at limit $4 for update skip locked))
		returning `+deliveryColumns, e.ID, tx.Now, tx.Now.Add(site.DeliveryLease), limit)
}

// RecordDeliveries stores what came of tries. One that has since been taken again is left to its new holder.
func RecordDeliveries(ctx context.Context, tx *db.Tx, tried []site.Delivery) error {
	var batch pgx.Batch
	for _, d := range tried {
		batch.Queue(`update webhook_deliveries set state = $3, due_at = $4, result = $5 where no = $1 and tries = $2 and state = 'waiting'`,
			d.No, d.Tries, d.State, d.DueAt, d.Result)
	}
	return tx.Send(ctx, &batch)
}

// RetryDeliveries makes all of an endpoint's undelivered messages due now, with their tries afresh, and counts them.
func RetryDeliveries(ctx context.Context, tx *db.Tx, e site.Endpoint) (int64, error) {
	done, err := tx.Exec(ctx, `
		update webhook_deliveries set state = 'waiting', tries = 0, due_at = $2 where endpoint_id = $1 and state <> 'delivered'`, e.ID, tx.Now)
	if err != nil {
		return 0, err
	}
	if done.RowsAffected() == 0 {
		return 0, fault.Conflict("nothing_to_send", "Everything has been delivered.")
	}
	tx.Audit(aboutEndpoint(e.URL), "webhook.retried", phrase.Say("Messages to be sent again: {0}.", done.RowsAffected()))
	return done.RowsAffected(), nil
}

// Deliveries is the log, newest first. An empty state is any.
func Deliveries(ctx context.Context, tx *db.Tx, state site.DeliveryState, before int64, limit int) ([]site.Delivery, error) {
	var where db.Condition
	where.AndIf(state != "", `d.state = ?`, state)
	where.AndIf(before > 0, `d.no < ?`, before)
	return db.All[site.Delivery](ctx, tx, `
		select `+deliveryColumns+` from webhook_deliveries d join webhook_endpoints e on e.id = d.endpoint_id
		where d.institution_id = $1 and `+where.Page("d.no desc", limit), append([]any{tx.Institution()}, where.Args...)...)
}

// PruneDeliveries forgets old deliveries that have ended.
func PruneDeliveries(ctx context.Context, books *db.DB) error {
	_, err := books.Pool.Exec(ctx, `delete from webhook_deliveries where made_at < $1 and state <> 'waiting'`, books.Clock().Add(-site.DeliveryRetention))
	return err
}
