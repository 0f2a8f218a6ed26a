package billdb

import (
	"context"

	"bursar/db"
	"bursar/domain/bill"
	"bursar/domain/fault"
)

// ReceiveMessage stores a message from the exchange and acts on it, unless its id has been seen before.
func ReceiveMessage(ctx context.Context, tx *db.Tx, body []byte) error {
	stored, isNew, err := storeIncoming(ctx, tx, body)
	if err != nil || !isNew {
		return err
	}
	return handleOrPark(ctx, tx, stored)
}

// RetryMessage handles a parked message again, or queues one of our own again. It may stay parked.
func RetryMessage(ctx context.Context, tx *db.Tx, no int64) error {
	if err := lockParked(ctx, tx, no); err != nil {
		return err
	}
	if ours, err := requeueOwn(ctx, tx, no); err != nil || ours {
		return err
	}
	stored, err := intactMessage(ctx, tx, no)
	if err != nil {
		return err
	}
	return handleOrPark(ctx, tx, stored)
}

// handleOrPark acts on a message. A refusal undoes that work and parks the message.
func handleOrPark(ctx context.Context, tx *db.Tx, stored bill.StoredMessage) error {
	err := tx.Try(ctx, func(tx *db.Tx) error {
		m, err := bill.DecodeMessage(stored.Body)
		if err != nil {
			return err
		}
		return handleMessage(ctx, tx, m)
	})
	refusal, refused := fault.As(err)
	if err != nil && !refused {
		return err
	}
	return saveOutcome(ctx, tx, stored, refusal)
}
