package billdb

import (
	"context"
	"fmt"
	"slices"
	"time"

	"bursar/db"
	"bursar/domain/bill"
)

const fromTradeMessages = `from bill_messages where institution_id = $1 and trade = $2`

// queueQuery queues a query. Its id has the time, so that restored books repeat none that the exchange has answered.
func queueQuery(ctx context.Context, tx *db.Tx, trade string) error {
	count, err := db.Value[int](ctx, tx, `select count(*) `+fromTradeMessages, tx.Institution(), trade)
	if err != nil {
		return err
	}
	id := fmt.Sprint(trade, "-query-", count, "-", tx.Now.UnixMilli())
	return queueMessage(ctx, tx, bill.Message{ID: id, Type: bill.TypeQuery, Trade: trade}, bill.MessageQueued)
}

// queueQueryOnce queues a query, unless one is queued or has been since the instant.
func queueQueryOnce(ctx context.Context, tx *db.Tx, trade string, since time.Time) error {
	asked, err := db.Value[bool](ctx, tx, `select exists (select `+fromTradeMessages+` and not incoming and type = 'query' and (state = 'queued' or at >= $3))`,
		tx.Institution(), trade, since)
	if err != nil || asked {
		return err
	}
	return queueQuery(ctx, tx, trade)
}

// wasQueried reports whether the exchange was ever asked about the trade.
func wasQueried(ctx context.Context, tx *db.Tx, trade string) (bool, error) {
	return db.Value[bool](ctx, tx, `select exists (select `+fromTradeMessages+` and not incoming and type = 'query')`, tx.Institution(), trade)
}

// answerState is how far the exchange has spoken of a trade.
type answerState int

// An answer that staff have set aside counts as handled.
const (
	noAnswer answerState = iota
	answerParked
	answerHandled
)

// answerSince tells what has come about a trade since the instant.
func answerSince(ctx context.Context, tx *db.Tx, trade string, since time.Time) (answerState, error) {
	states, err := db.Values[bill.MessageState](ctx, tx, `select distinct state `+fromTradeMessages+` and incoming and at >= $3`, tx.Institution(), trade, since)
	switch {
	case err != nil || len(states) == 0:
		return noAnswer, err
	case slices.Contains(states, bill.MessageParked):
		return answerParked, nil
	}
	return answerHandled, nil
}

// tradesWithParkedNews returns the trades of which news has come since the instant, and is parked.
func tradesWithParkedNews(ctx context.Context, tx *db.Tx, since time.Time) ([]string, error) {
	return db.Values[string](ctx, tx, `
		select distinct trade from bill_messages
		where institution_id = $1 and state = 'parked' and incoming and at >= $2 and type in ('confirmed', 'signed', 'rejected', 'withdrawn')
		order by trade`, tx.Institution(), since)
}

// unparkMessages has the parked news of a trade tried again at the next poll.
func unparkMessages(ctx context.Context, tx *db.Tx, trade string) error {
	_, err := tx.Exec(ctx, `update bill_messages set due_at = $3 where institution_id = $1 and trade = $2 and incoming and state = 'parked'`,
		tx.Institution(), trade, tx.Now)
	return err
}

// markArrived takes a trade's first message out of the queue, since the exchange has shown that it has it.
func markArrived(ctx context.Context, tx *db.Tx, trade string) error {
	_, err := tx.Exec(ctx, `update bill_messages set state = 'delivered' where institution_id = $1 and not incoming and id = $2 and state = 'queued'`,
		tx.Institution(), trade)
	return err
}
