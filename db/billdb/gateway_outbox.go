package billdb

import (
	"context"
	"encoding/json"
	"errors"

	"bursar/db"
	"bursar/db/jobargs"
	"bursar/db/sentlog"
	"bursar/domain/bill"
	"bursar/domain/phrase"
)

// queueMessage puts a message in the outbox. In the state bill.MessageForPortal it is only a
// record of what staff are to enter at the portal.
func queueMessage(ctx context.Context, tx *db.Tx, m bill.Message, state bill.MessageState) error {
	body, err := json.Marshal(m)
	if err != nil {
		return err
	}
	inserted, err := tx.Exec(ctx, `
		insert into bill_messages (institution_id, incoming, id, at, type, trade, state, due_at, body, seal)
		values ($1, false, $2, $3, $4, $5, $6, $3, $7, $8) on conflict do nothing`,
		tx.Institution(), m.ID, tx.Now, m.Type, m.Trade, state, body, messageSeal(tx, false, body))
	if err != nil || inserted.RowsAffected() == 0 || state != bill.MessageQueued {
		return err
	}
	return enqueueSending(ctx, tx)
}

// enqueueSending has the outbox sent without waiting for the next poll.
func enqueueSending(ctx context.Context, tx *db.Tx) error {
	return tx.Enqueue(ctx, jobargs.SendBillMessages{Institution: tx.Institution()})
}

// requeueMessages queues a trade's messages again, under their own ids.
func requeueMessages(ctx context.Context, tx *db.Tx, trade string) error {
	requeued, err := tx.Exec(ctx, `
		update bill_messages set state = 'queued', due_at = $3
		where institution_id = $1 and trade = $2 and state = 'delivered' and type <> 'query'`, tx.Institution(), trade, tx.Now)
	if err != nil || requeued.RowsAffected() == 0 {
		return err
	}
	return enqueueSending(ctx, tx)
}

// hasUnsentMessage reports whether a message about the trade has yet to leave.
func hasUnsentMessage(ctx context.Context, tx *db.Tx, trade string) (bool, error) {
	return db.Value[bool](ctx, tx, `
		select exists (select from bill_messages where institution_id = $1 and trade = $2 and state = 'queued')`, tx.Institution(), trade)
}

// OutgoingMessages returns the next messages to send, oldest first: only queries, unless the books are
// known to be the newest. It parks any that is no longer what was put in the outbox.
func OutgoingMessages(ctx context.Context, tx *db.Tx) (intact []bill.StoredMessage, err error) {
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

	var broken []bill.StoredMessage
	err = messageSeals.Each(ctx, tx, func(m sealedMessage, fits bool) {
		if fits && !m.Incoming {
			intact = append(intact, m.StoredMessage)
		} else {
			broken = append(broken, m.StoredMessage)
		}
	}, selectSealedMessages+onlyQueries+whereDue, tx.Institution(), bill.MessageQueued, tx.Now, maxDue)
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
		if one.Type == bill.TypeQuery {
			continue
		}
		var m bill.Message
		if err := json.Unmarshal(one.Body, &m); err != nil {
			return nil, err
		}
		if err := tx.Leave(ctx, sentlog.BillMessage, one.Trade, m.Amount); err != nil {
			return nil, err
		}
	}
	return intact, nil
}

// MarkDelivered notes that the exchange has taken the message.
func MarkDelivered(ctx context.Context, tx *db.Tx, sent bill.StoredMessage) error {
	_, err := tx.Exec(ctx, `update bill_messages set state = 'delivered', tries = tries + 1 where no = $1`, sent.No)
	return err
}

// PostponeMessage puts off the message's next try. It is never given up: only the
// exchange can say that a trade has failed.
func PostponeMessage(ctx context.Context, tx *db.Tx, link bill.Link, sent bill.StoredMessage) error {
	_, err := tx.Exec(ctx, `update bill_messages set tries = tries + 1, due_at = $2 where no = $1`,
		sent.No, tx.Now.Add(bill.Backoff(link.PollEvery, sent.Tries)))
	return err
}
