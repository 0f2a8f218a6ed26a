package billgatewaydb

import (
	"context"

	"bursar/db"
	"bursar/domain/bill/message"
)

const (
	recordColumns = `no, at, type, trade, state, tries, reason, body`
	selectRecords = `select ` + recordColumns + ` from bill_messages where institution_id = $1 and `
	whereDue      = `state in ('queued', 'parked') and state = $2 and due_at <= $3 order by no limit $4`

	maxDue   = 200
	maxAbout = 1000
)

// Get returns a message.
func Get(ctx context.Context, tx *db.Tx, no int64) (message.Record, error) {
	return db.One[message.Record](ctx, tx, selectRecords+`no = $2`, tx.Institution(), no)
}

// List returns up to limit messages before the given one, newest first. An empty
// state selects all.
func List(ctx context.Context, tx *db.Tx, state message.State, before int64, limit int) ([]message.Record, error) {
	return db.All[message.Record](ctx, tx, selectRecords+`$2 in ('', state) and ($3::bigint = 0 or no < $3) order by no desc limit $4`,
		tx.Institution(), state, before, limit)
}

// About returns the first thousand messages about the trades.
func About(ctx context.Context, tx *db.Tx, trades []string) ([]message.Record, error) {
	return db.All[message.Record](ctx, tx, selectRecords+`trade = any($2) order by no limit $3`, tx.Institution(), trades, maxAbout)
}

// CountParked returns how many messages await a person.
func CountParked(ctx context.Context, tx *db.Tx) (int, error) {
	return db.Value[int](ctx, tx, `select count(*) from bill_messages where institution_id = $1 and state = 'parked'`, tx.Institution())
}
