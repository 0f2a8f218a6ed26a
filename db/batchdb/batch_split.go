package batchdb

import (
	"context"

	"bursar/db"
	"bursar/domain/batch"
	"bursar/domain/ledger"
)

// Split returns where the money of a batch's good lines goes.
func Split(ctx context.Context, tx *db.Tx, b batch.Batch) (batch.Split, error) {
	lines, err := Lines(ctx, tx, b.ID, LineFilter{Show: ShowGood}, 0, batch.MaxLines)
	return b.Split(lines, tx.Settings.WageReservePercent), err
}

// ItemsOf returns the items that a batch's charge added up.
func ItemsOf(ctx context.Context, tx *db.Tx, b batch.Batch, t ledger.Transaction) ([]batch.Item, error) {
	if b.Kind != batch.Charges {
		return nil, nil
	}
	lines, err := Lines(ctx, tx, b.ID, LineFilter{Show: ShowGood, Account: t.From}, 0, batch.MaxLines)
	for _, line := range lines {
		if postingID(tx, b.ID.String(), line) == t.ID {
			return line.Items, nil
		}
	}
	return nil, err
}
