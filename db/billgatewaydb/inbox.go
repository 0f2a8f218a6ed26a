package billgatewaydb

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"time"

	"bursar/db"
	"bursar/domain/bill/message"
	"bursar/domain/fault"
	"bursar/domain/phrase"
)

// Handler acts on a message. A refusal undoes its work and parks the message.
type Handler func(context.Context, *db.Tx, message.Message) error

const (
	firstRetry = 2 * time.Second
	maxRetries = 30 // about two hours in all; after that a person decides
)

// Receive stores a message and handles it, unless its id has been seen before.
func Receive(ctx context.Context, tx *db.Tx, body []byte, handle Handler) error {
	record, err := store(ctx, tx, body)
	if errors.Is(err, db.ErrNotFound) {
		return nil
	}
	if err != nil {
		return err
	}
	return try(ctx, tx, record, handle)
}

// Note stores what staff have read at the portal, once it has been acted on.
func Note(ctx context.Context, tx *db.Tx, body []byte) error {
	if _, err := store(ctx, tx, body); !errors.Is(err, db.ErrNotFound) {
		return err
	}
	return nil
}

// store returns db.ErrNotFound for a message that is already there.
func store(ctx context.Context, tx *db.Tx, body []byte) (message.Record, error) {
	envelope, kept := message.Open(body), append([]byte{}, body[:min(len(body), message.MaxBytes+1)]...)
	return db.One[message.Record](ctx, tx, `
		insert into bill_messages (institution_id, incoming, id, at, type, trade, state, body, seal)
		values ($1, true, $2, $3, $4, $5, 'handled', $6, $7) on conflict do nothing returning `+recordColumns,
		tx.Institution(), cmp.Or(envelope.ID, fmt.Sprintf("%x", sha256.Sum256(body))), tx.Now, envelope.Type, envelope.Trade, kept, sealOf(tx, true, kept))
}

// try parks a message that is refused. One that may only be early, having
// overtaken the message that it depends on, is given a time to be tried again.
func try(ctx context.Context, tx *db.Tx, record message.Record, handle Handler) error {
	err := tx.Try(ctx, func(tx *db.Tx) error {
		decoded, err := message.Decode(record.Body)
		if err != nil {
			return err
		}
		return handle(ctx, tx, decoded)
	})
	state, reason := message.Handled, phrase.Message{}
	var again *time.Time
	if refusal, ok := fault.As(err); ok {
		state, reason = message.Parked, refusal.Message
		if refusal.Kind != fault.KindInvalid && record.Tries < maxRetries {
			again = new(tx.Now.Add(message.Backoff(firstRetry, record.Tries)))
		}
	} else if err != nil {
		return err
	}
	_, err = tx.Exec(ctx, `update bill_messages set state = $2, reason = $3, due_at = $4, tries = tries + 1 where no = $1`, record.No, state, reason, again)
	return err
}

// Early returns the parked messages that are due to be tried again.
func Early(ctx context.Context, tx *db.Tx) ([]message.Record, error) {
	due, err := messageSeals.Intact(ctx, tx, selectStored+`incoming and `+whereDue, tx.Institution(), message.Parked, tx.Now, maxDue)
	return db.Map(due, func(m storedMessage) message.Record { return m.Record }), err
}

// ErrNotParked refuses work on a message that someone else has seen to.
var ErrNotParked = fault.Conflict("not_parked", "This message is no longer parked.")

func lockParked(ctx context.Context, tx *db.Tx, no int64) error {
	record, err := db.One[message.Record](ctx, tx, selectRecords+`no = $2 for update`, tx.Institution(), no)
	if err == nil && record.State != message.Parked {
		return ErrNotParked
	}
	return err
}

// Retry handles a parked message again, or queues one of our own again. It may stay parked.
func Retry(ctx context.Context, tx *db.Tx, no int64, handle Handler) error {
	if err := lockParked(ctx, tx, no); err != nil {
		return err
	}
	ours, err := tx.Exec(ctx, `update bill_messages set state = 'queued', reason = default, due_at = $2 where no = $1 and not incoming`, no, tx.Now)
	if err != nil || ours.RowsAffected() > 0 {
		return err
	}
	theirs, err := db.Only(messageSeals.All(ctx, tx, selectStored+`no = $2`, tx.Institution(), no))
	if err != nil {
		return err
	}
	return try(ctx, tx, theirs.Record, handle)
}

// Dismiss sets a parked message aside for good.
func Dismiss(ctx context.Context, tx *db.Tx, no int64, reason string) error {
	if err := lockParked(ctx, tx, no); err != nil {
		return err
	}
	tx.Audit(db.About("bill_message", no), "bill_message.dismissed", phrase.Say("Message {0} set aside: {1}", no, reason))
	_, err := tx.Exec(ctx, `update bill_messages set state = 'dismissed', due_at = null where no = $1`, no)
	return err
}
