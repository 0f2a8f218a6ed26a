package daydb

import (
	"context"

	"bursar/db"
	"bursar/domain/day"
	"bursar/domain/ledger"
)

// TrialBalance returns a period's trial balance: its entries, set between the balances at its ends.
func TrialBalance(ctx context.Context, tx *db.Tx, period day.Period) (ledger.TrialBalance, error) {
	if err := period.CheckShort(tx.Day); err != nil {
		return nil, err
	}
	opening, err := headsAt(ctx, tx, period.From-1)
	if err != nil {
		return nil, err
	}
	closing, err := headsAt(ctx, tx, period.To)
	if err != nil {
		return nil, err
	}
	lines, err := turnover(ctx, tx, period.From, period.To)
	if err != nil {
		return nil, err
	}
	return ledger.NewTrialBalance(opening, lines, closing), nil
}

// JournalTotals returns a period's debits and credits by kind of business and head.
func JournalTotals(ctx context.Context, tx *db.Tx, period day.Period) ([]ledger.JournalLine, error) {
	if err := period.CheckShort(tx.Day); err != nil {
		return nil, err
	}
	return journal(ctx, tx, period.From, period.To)
}
