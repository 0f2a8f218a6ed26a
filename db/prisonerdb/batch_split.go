package prisonerdb

import (
	"context"

	"bursar/db"
	"bursar/domain/ledger"
	"bursar/domain/prisoner"
)

// SplitBatch returns where the money of a batch's good lines goes.
func SplitBatch(ctx context.Context, tx *db.Tx, b prisoner.Batch) (prisoner.BatchSplit, error) {
	lines, err := BatchLines(ctx, tx, b.ID, LineFilter{Show: ShowGood}, 0, prisoner.MaxBatchLines)
	return b.Split(lines, tx.Settings.WageReservePercent), err
}

// ItemsOf returns the items that a batch's charge added up.
func ItemsOf(ctx context.Context, tx *db.Tx, b prisoner.Batch, t ledger.Transaction) ([]prisoner.ChargeItem, error) {
	if b.Kind != prisoner.Charges {
		return nil, nil
	}
	lines, err := BatchLines(ctx, tx, b.ID, LineFilter{Show: ShowGood, Account: t.From}, 0, prisoner.MaxBatchLines)
	for _, line := range lines {
		if postingID(tx, b.ID.String(), line) == t.ID {
			return line.Items, nil
		}
	}
	return nil, err
}
