package billdb

import (
	"context"
	"fmt"
	"slices"
	"time"

	"bursar/db"
	"bursar/domain/bill"
)

const aboutTrade = `from bill_messages where institution_id = $1 and trade = $2`

// Query queues a query. Its id has the time, so that restored books repeat none that the exchange has answered.
func Query(ctx context.Context, tx *db.Tx, trade string) error {
	count, err := db.Value[int](ctx, tx, `select count(*) `+aboutTrade, tx.Institution(), trade)
	if err != nil {
		return err
	}
	id := fmt.Sprint(trade, "-query-", count, "-", tx.Now.UnixMilli())
	return SendMessage(ctx, tx, bill.Message{ID: id, Type: bill.TypeQuery, Trade: trade}, bill.MessageQueued)
}

// QueryOnce queues a query, unless one is queued or has been since the instant.
func QueryOnce(ctx context.Context, tx *db.Tx, trade string, since time.Time) error {
	asked, err := db.Value[bool](ctx, tx, `select exists (select `+aboutTrade+` and not incoming and type = 'query' and (state = 'queued' or at >= $3))`,
		tx.Institution(), trade, since)
	if err != nil || asked {
		return err
	}
	return Query(ctx, tx, trade)
}

// WasQueried reports whether the exchange was ever asked about the trade.
func WasQueried(ctx context.Context, tx *db.Tx, trade string) (bool, error) {
	return db.Value[bool](ctx, tx, `select exists (select `+aboutTrade+` and not incoming and type = 'query')`, tx.Institution(), trade)
}

// Answer is how far the exchange has spoken of a trade.
type Answer int

// An answer that staff have set aside counts as Answered.
const (
	Unanswered Answer = iota
	AnswerParked
	Answered
)

// AnswerSince tells what has come about a trade since the instant.
func AnswerSince(ctx context.Context, tx *db.Tx, trade string, since time.Time) (Answer, error) {
	states, err := db.Values[bill.MessageState](ctx, tx, `select distinct state `+aboutTrade+` and incoming and at >= $3`, tx.Institution(), trade, since)
	switch {
	case err != nil || len(states) == 0:
		return Unanswered, err
	case slices.Contains(states, bill.MessageParked):
		return AnswerParked, nil
	}
	return Answered, nil
}

// ParkedNews returns the trades of which news has come since the instant, and is parked.
func ParkedNews(ctx context.Context, tx *db.Tx, since time.Time) ([]string, error) {
	return db.Values[string](ctx, tx, `
		select distinct trade from bill_messages
		where institution_id = $1 and state = 'parked' and incoming and at >= $2 and type in ('confirmed', 'signed', 'rejected', 'withdrawn')
		order by trade`, tx.Institution(), since)
}

// Unpark has the parked news of a trade tried again at the next poll.
func Unpark(ctx context.Context, tx *db.Tx, trade string) error {
	_, err := tx.Exec(ctx, `update bill_messages set due_at = $3 where institution_id = $1 and trade = $2 and incoming and state = 'parked'`,
		tx.Institution(), trade, tx.Now)
	return err
}

// MarkArrived takes a trade's first message out of the queue, since the exchange has shown that it has it.
func MarkArrived(ctx context.Context, tx *db.Tx, trade string) error {
	_, err := tx.Exec(ctx, `update bill_messages set state = 'delivered' where institution_id = $1 and not incoming and id = $2 and state = 'queued'`,
		tx.Institution(), trade)
	return err
}
