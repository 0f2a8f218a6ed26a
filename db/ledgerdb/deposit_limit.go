package ledgerdb

import (
	"context"

	"bursar/db"
	"bursar/domain/calendar"
	"bursar/domain/match"
	"bursar/domain/money"
)

// DepositLimits returns what deposits of the given day or later must keep to.
func DepositLimits(ctx context.Context, tx *db.Tx, payers *match.Payers, from calendar.Day) (*match.DepositLimits, error) {
	limits := &match.DepositLimits{Settings: tx.Settings, Payers: payers, Received: map[match.AccountMonth]money.Amount{}}
	if tx.Settings.MonthlyDepositCap == nil {
		return limits, nil
	}
	months, err := db.All[struct {
		match.AccountMonth
		Amount money.Amount
	}](ctx, tx, `
		select to_id, date_trunc('month', value_day)::date, sum(amount - refunded)::bigint from transactions
		where institution_id = $1 and value_day >= $2 and kind in ('deposit', 'assignment', 'cash') and state = 'success'
		group by 1, 2`, tx.Institution(), from.MonthStart())
	if err != nil {
		return nil, err
	}
	for _, month := range months {
		limits.Received[month.AccountMonth] = month.Amount
	}
	return limits, nil
}
