package billdb

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"time"

	"bursar/db"
	"bursar/domain/bill"
	"bursar/domain/fault"
	"bursar/domain/phrase"
)

// MessageHandler acts on a message. A refusal undoes its work and parks the message.
type MessageHandler func(context.Context, *db.Tx, bill.Message) error

const (
	firstRetry = 2 * time.Second
	maxRetries = 30 // about two hours in all; after that a person decides
)

// ReceiveMessage stores a message and handles it, unless its id has been seen before.
func ReceiveMessage(ctx context.Context, tx *db.Tx, body []byte, handle MessageHandler) error {
	record, err := store(ctx, tx, body)
	if errors.Is(err, db.ErrNotFound) {
		return nil
	}
	if err != nil {
		return err
	}
	return try(ctx, tx, record, handle)
}

// NotePortalMessage stores what staff have read at the portal, once it has been acted on.
func NotePortalMessage(ctx context.Context, tx *db.Tx, body []byte) error {
	if _, err := store(ctx, tx, body); !errors.Is(err, db.ErrNotFound) {
		return err
	}
	return nil
}

// store returns db.ErrNotFound for a message that is already there.
func store(ctx context.Context, tx *db.Tx, body []byte) (bill.StoredMessage, error) {
	envelope, kept := bill.ReadEnvelope(body), append([]byte{}, body[:min(len(body), bill.MaxMessageBytes+1)]...)
	return db.One[bill.StoredMessage](ctx, tx, `
		insert into bill_messages (institution_id, incoming, id, at, type, trade, state, body, seal)
		values ($1, true, $2, $3, $4, $5, 'handled', $6, $7) on conflict do nothing returning `+recordColumns,
		tx.Institution(), cmp.Or(envelope.ID, fmt.Sprintf("%x", sha256.Sum256(body))), tx.Now, envelope.Type, envelope.Trade, kept, sealOf(tx, true, kept))
}

// try parks a message that is refused. One that may only be early, having
// overtaken the message that it depends on, is given a time to be tried again.
func try(ctx context.Context, tx *db.Tx, record bill.StoredMessage, handle MessageHandler) error {
	err := tx.Try(ctx, func(tx *db.Tx) error {
		decoded, err := bill.DecodeMessage(record.Body)
		if err != nil {
			return err
		}
		return handle(ctx, tx, decoded)
	})
	state, reason := bill.MessageHandled, phrase.Message{}
	var again *time.Time
	if refusal, ok := fault.As(err); ok {
		state, reason = bill.MessageParked, refusal.Message
		if refusal.Kind != fault.KindInvalid && record.Tries < maxRetries {
			again = new(tx.Now.Add(bill.Backoff(firstRetry, record.Tries)))
		}
	} else if err != nil {
		return err
	}
	_, err = tx.Exec(ctx, `update bill_messages set state = $2, reason = $3, due_at = $4, tries = tries + 1 where no = $1`, record.No, state, reason, again)
	return err
}

// EarlyMessages returns the parked messages that are due to be tried again.
func EarlyMessages(ctx context.Context, tx *db.Tx) ([]bill.StoredMessage, error) {
	due, err := messageSeals.Intact(ctx, tx, selectStored+`incoming and `+whereDue, tx.Institution(), bill.MessageParked, tx.Now, maxDue)
	return db.Map(due, func(m storedMessage) bill.StoredMessage { return m.StoredMessage }), err
}

// ErrNotParked refuses work on a message that someone else has seen to.
var ErrNotParked = fault.Conflict("not_parked", "This message is no longer parked.")

func lockParked(ctx context.Context, tx *db.Tx, no int64) error {
	record, err := db.One[bill.StoredMessage](ctx, tx, selectRecords+`no = $2 for update`, tx.Institution(), no)
	if err == nil && record.State != bill.MessageParked {
		return ErrNotParked
	}
	return err
}

// RetryMessage handles a parked message again, or queues one of our own again. It may stay parked.
func RetryMessage(ctx context.Context, tx *db.Tx, no int64, handle MessageHandler) error {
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
	return try(ctx, tx, theirs.StoredMessage, handle)
}

// DismissMessage sets a parked message aside for good.
func DismissMessage(ctx context.Context, tx *db.Tx, no int64, reason string) error {
	if err := lockParked(ctx, tx, no); err != nil {
		return err
	}
	tx.Audit(db.About("bill_message", no), "bill_message.dismissed", phrase.Say("Message {0} set aside: {1}", no, reason))
	_, err := tx.Exec(ctx, `update bill_messages set state = 'dismissed', due_at = null where no = $1`, no)
	return err
}
