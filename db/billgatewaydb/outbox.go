package billgatewaydb

import (
	"context"
	"encoding/json"
	"errors"

	"bursar/db"
	"bursar/db/sentlog"
	"bursar/domain/bill/message"
	"bursar/domain/phrase"
)

// Send puts a message in the outbox. In the state message.ForPortal it is only a
// record of what staff are to enter at the portal.
func Send(ctx context.Context, tx *db.Tx, m message.Message, state message.State) error {
	body, err := json.Marshal(m)
	if err != nil {
		return err
	}
	_, err = tx.Exec(ctx, `
		insert into bill_messages (institution_id, incoming, id, at, type, trade, state, due_at, body, seal)
		values ($1, false, $2, $3, $4, $5, $6, $3, $7, $8) on conflict do nothing`,
		tx.Institution(), m.ID, tx.Now, m.Type, m.Trade, state, body, sealOf(tx, false, body))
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

// Outgoing returns the next messages to send, oldest first: only queries, unless the books are
// known to be the newest. It parks any that is no longer what was put in the outbox.
func Outgoing(ctx context.Context, tx *db.Tx) (intact []message.Record, err error) {
	due, err := db.Value[bool](ctx, tx, `select exists (select from bill_messages where institution_id = $1 and state = 'queued' and due_at <= $2)`,
		tx.Institution(), tx.Now)
	if err != nil || !due {
		return nil, err
	}
	onlyQueries := ""
	if err := tx.CheckNewest(ctx); errors.Is(err, db.ErrBehind) {
		onlyQueries = `type = 'query' and `
	} else if err != nil {
		return nil, err
	}

	var broken []message.Record
	err = messageSeals.Each(ctx, tx, func(m storedMessage, fits bool) {
		if fits && !m.Incoming {
			intact = append(intact, m.Record)
		} else {
			broken = append(broken, m.Record)
		}
	}, selectStored+onlyQueries+whereDue, tx.Institution(), message.Queued, tx.Now, maxDue)
	if err != nil {
		return nil, err
	}
	for _, one := range broken {
		why := phrase.Say("This message was changed outside Bursar, so it is not sent.")
		tx.Audit(db.About("bill_message", one.No), "bill_message.broken", why)
		if _, err := tx.Exec(ctx, `update bill_messages set state = 'parked', reason = $2, due_at = null where no = $1`, one.No, why); err != nil {
			return nil, err
		}
	}
	for _, one := range intact {
		if one.Type == message.Query {
			continue
		}
		var m message.Message
		if err := json.Unmarshal(one.Body, &m); err != nil {
			return nil, err
		}
		if err := tx.Leave(ctx, sentlog.BillMessage, one.Trade, m.Amount); err != nil {
			return nil, err
		}
	}
	return intact, nil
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
