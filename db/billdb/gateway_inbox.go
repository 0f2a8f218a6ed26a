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

// storeIncoming stores a message from the exchange, and reports whether its id is new.
func storeIncoming(ctx context.Context, tx *db.Tx, body []byte) (_ bill.StoredMessage, isNew bool, _ error) {
	envelope, kept := bill.ReadEnvelope(body), append([]byte{}, body[:min(len(body), bill.MaxMessageBytes+1)]...)
	stored, err := db.One[bill.StoredMessage](ctx, tx, `
		insert into bill_messages (institution_id, incoming, id, at, type, trade, state, body, seal)
		values ($1, true, $2, $3, $4, $5, 'handled', $6, $7) on conflict do nothing returning `+messageColumns,
		tx.Institution(), cmp.Or(envelope.ID, fmt.Sprintf("%x", sha256.Sum256(body))), tx.Now, envelope.Type, envelope.Trade, kept, messageSeal(tx, true, kept))
	if errors.Is(err, db.ErrNotFound) {
		return bill.StoredMessage{}, false, nil
	}
	if err != nil {
		return bill.StoredMessage{}, false, err
	}
	return stored, true, nil
}

// saveOutcome marks an incoming message as handled or, given a refusal, parks it.
func saveOutcome(ctx context.Context, tx *db.Tx, stored bill.StoredMessage, refusal *fault.Error) error {
	state, reason := bill.MessageHandled, phrase.Message{}
	var again *time.Time
	if refusal != nil {
		state, reason = bill.MessageParked, refusal.Message
		if wait, retry := stored.RetryAfter(refusal); retry {
			again = new(tx.Now.Add(wait))
		}
	}
	_, err := tx.Exec(ctx, `update bill_messages set state = $2, reason = $3, due_at = $4, tries = tries + 1 where no = $1`, stored.No, state, reason, again)
	return err
}

// EarlyMessages returns the parked messages that are due to be tried again.
func EarlyMessages(ctx context.Context, tx *db.Tx) ([]bill.StoredMessage, error) {
	due, err := messageSeals.Intact(ctx, tx, selectSealedMessages+`incoming and `+whereDue, tx.Institution(), bill.MessageParked, tx.Now, maxDue)
	return db.Map(due, func(m sealedMessage) bill.StoredMessage { return m.StoredMessage }), err
}

// ErrNotParked refuses work on a message that someone else has seen to.
var ErrNotParked = fault.Conflict("not_parked", "This message is no longer parked.")

func lockParked(ctx context.Context, tx *db.Tx, no int64) error {
	record, err := db.One[bill.StoredMessage](ctx, tx, selectMessages+`no = $2 for update`, tx.Institution(), no)
	if err == nil && record.State != bill.MessageParked {
		return ErrNotParked
	}
	return err
}

// requeueOwn puts a parked message back in the outbox, and reports whether it is one of ours.
func requeueOwn(ctx context.Context, tx *db.Tx, no int64) (bool, error) {
	updated, err := tx.Exec(ctx, `update bill_messages set state = 'queued', reason = default, due_at = $2 where no = $1 and not incoming`, no, tx.Now)
	if err != nil {
		return false, err
	}
	return updated.RowsAffected() > 0, nil
}

// intactMessage returns a message, and refuses one whose seal is broken.
func intactMessage(ctx context.Context, tx *db.Tx, no int64) (bill.StoredMessage, error) {
	sealed, err := db.Only(messageSeals.All(ctx, tx, selectSealedMessages+`no = $2`, tx.Institution(), no))
	return sealed.StoredMessage, err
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
