package paperdb

import (
	"context"

	"bursar/db"
	"bursar/db/daydb"
	"bursar/domain/journal"
	"bursar/domain/paper"
)

// Trial returns a period's trial balance: its entries, set between the balances at its ends.
func Trial(ctx context.Context, tx *db.Tx, period paper.Period) (journal.Trial, error) {
	if err := period.CheckShort(tx.Day); err != nil {
		return nil, err
	}
	opening, err := daydb.HeadsAt(ctx, tx, period.From-1)
	if err != nil {
		return nil, err
	}
	closing, err := daydb.HeadsAt(ctx, tx, period.To)
	if err != nil {
		return nil, err
	}
	lines, err := daydb.Turnover(ctx, tx, period.From, period.To)
	return journal.NewTrial(opening, lines, closing), err
}

// Journal returns a period's debits and credits by kind of business and head.
func Journal(ctx context.Context, tx *db.Tx, period paper.Period) ([]journal.Line, error) {
	if err := period.CheckShort(tx.Day); err != nil {
		return nil, err
	}
	return daydb.Journal(ctx, tx, period.From, period.To)
}
