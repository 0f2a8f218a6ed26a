package billgatewaydb

import (
	"context"
	"encoding/json"

	"bursar/db"
	"bursar/domain/bill/message"
)

// Send puts a message in the outbox. In the state message.ForPortal it is only a
// record of what staff are to enter at the portal.
func Send(ctx context.Context, tx *db.Tx, m message.Message, state message.State) error {
	body, err := json.Marshal(m)
	if err != nil {
		return err
	}
	_, err = tx.Exec(ctx, `
		insert into bill_messages (institution_id, incoming, id, at, type, trade, state, due_at, body)
		values ($1, false, $2, $3, $4, $5, $6, $3, $7) on conflict do nothing`,
		tx.Institution(), m.ID, tx.Now, m.Type, m.Trade, state, body)
	return err
}

// Resend queues a trade's messages again, under their own ids.
func Resend(ctx context.Context, tx *db.Tx, trade string) error {
	_, err := tx.Exec(ctx, `
		update bill_messages set state = 'queued', due_at = $3
		where institution_id = $1 and trade = $2 and state = 'delivered' and type <> 'query'`, tx.Institution(), trade, tx.Now)
	return err
}

// Unsent reports whether a message about the trade has yet to leave.
func Unsent(ctx context.Context, tx *db.Tx, trade string) (bool, error) {
	return db.Value[bool](ctx, tx, `
		select exists (select from bill_messages where institution_id = $1 and trade = $2 and state = 'queued')`, tx.Institution(), trade)
}

// Outgoing returns the next messages to send, oldest first.
func Outgoing(ctx context.Context, tx *db.Tx) ([]message.Record, error) {
	return due(ctx, tx, message.Queued)
}

// Delivered notes that the exchange has taken the message.
func Delivered(ctx context.Context, tx *db.Tx, sent message.Record) error {
	_, err := tx.Exec(ctx, `update bill_messages set state = 'delivered', tries = tries + 1 where no = $1`, sent.No)
	return err
}

// Undelivered puts off the message's next try. It is never given up: only the
// exchange can say that a trade has failed.
func Undelivered(ctx context.Context, tx *db.Tx, link message.Link, sent message.Record) error {
	_, err := tx.Exec(ctx, `update bill_messages set tries = tries + 1, due_at = $2 where no = $1`,
		sent.No, tx.Now.Add(message.Backoff(link.PollEvery, sent.Tries)))
	return err
}
