package billdb

import (
	"context"

	"bursar/db"
	"bursar/domain/bill"
)

const (
	messageColumns = `no, at, type, trade, state, tries, reason, body`
	selectMessages = `select ` + messageColumns + ` from bill_messages where institution_id = $1 and `
	whereDue       = `state in ('queued', 'parked') and state = $2 and due_at <= $3 order by no limit $4`

	maxDue   = 200
	maxAbout = 1000
)

// GetMessage returns a message.
func GetMessage(ctx context.Context, tx *db.Tx, no int64) (bill.StoredMessage, error) {
	return db.One[bill.StoredMessage](ctx, tx, selectMessages+`no = $2`, tx.Institution(), no)
}

// Messages returns up to limit messages before the given one, newest first. An empty
// state selects all.
func Messages(ctx context.Context, tx *db.Tx, state bill.MessageState, before int64, limit int) ([]bill.StoredMessage, error) {
	return db.All[bill.StoredMessage](ctx, tx, selectMessages+`$2 in ('', state) and ($3::bigint = 0 or no < $3) order by no desc limit $4`,
		tx.Institution(), state, before, limit)
}

// MessagesAbout returns the first thousand messages about the trades.
func MessagesAbout(ctx context.Context, tx *db.Tx, trades []string) ([]bill.StoredMessage, error) {
	return db.All[bill.StoredMessage](ctx, tx, selectMessages+`trade = any($2) order by no limit $3`, tx.Institution(), trades, maxAbout)
}

// CountParked returns how many messages await a person.
func CountParked(ctx context.Context, tx *db.Tx) (int, error) {
	return db.Value[int](ctx, tx, `select count(*) from bill_messages where institution_id = $1 and state = 'parked'`, tx.Institution())
}
