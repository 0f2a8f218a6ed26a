package ledgerdb

import (
	"context"

	"bursar/db"
	"bursar/domain/calendar"
	"bursar/domain/deposit"
	"bursar/domain/money"
)

// DepositLimits returns what deposits of the given day or later must keep to.
func DepositLimits(ctx context.Context, tx *db.Tx, payers *deposit.Payers, from calendar.Day) (*deposit.Limits, error) {
	limits := &deposit.Limits{Settings: tx.Settings, Payers: payers, Received: map[deposit.Month]money.Amount{}}
	if tx.Settings.MonthlyDepositCap == nil {
		return limits, nil
	}
	months, err := db.All[struct {
		deposit.Month
		Amount money.Amount
	}](ctx, tx, `
		select to_id, date_trunc('month', value_day)::date, sum(amount - refunded)::bigint from transactions
		where institution_id = $1 and value_day >= $2 and kind in ('deposit', 'assignment', 'cash') and state = 'success'
		group by 1, 2`, tx.Institution(), from.MonthStart())
	for _, month := range months {
		limits.Received[month.Month] = month.Amount
	}
	return limits, err
}
