// Package depositdb books the statement lines that are no payout of ours: fees,
// interest and deposits. It keeps suspense, and the registers that deposits go by.
package depositdb

import (
	"context"

	"bursar/db"
	"bursar/db/ledgerdb"
	"bursar/domain/calendar"
	"bursar/domain/deposit"
	"bursar/domain/ledger"
	"bursar/domain/money"
)

// Directory returns what finds the institution's prisoners by what a line says.
func Directory(ctx context.Context, tx *db.Tx) (*deposit.Directory, error) {
	accounts, err := ledgerdb.AccountsWhere(ctx, tx, `a.kind = 'prisoner' order by a.id`)
	if err != nil {
		return nil, err
	}
	subAccounts, err := subAccountSeals.Intact(ctx, tx, selectSubAccounts, tx.Institution())
	return deposit.NewDirectory(accounts, subAccounts), err
}

// equip gives a desk what it needs to decide credits of the given day or later.
func equip(ctx context.Context, tx *db.Tx, desk *deposit.Desk, from calendar.Day) (err error) {
	desk.Settings, desk.Received = tx.Settings, map[deposit.Month]money.Amount{}
	if desk.Directory, err = Directory(ctx, tx); err != nil {
		return err
	}
	if tx.Settings.RegisteredPayersOnly {
		payers, err := payersWhere(ctx, tx, `true`)
		if err != nil {
			return err
		}
		desk.Payers = map[ledger.AccountID][]deposit.Payer{}
		for _, payer := range payers {
			desk.Payers[payer.Account] = append(desk.Payers[payer.Account], payer)
		}
	}
	if tx.Settings.MonthlyDepositCap == nil {
		return nil
	}
	months, err := db.All[struct {
		deposit.Month
		Amount money.Amount
	}](ctx, tx, `
		select to_id, date_trunc('month', value_day)::date, sum(amount - refunded)::bigint from transactions
		where institution_id = $1 and value_day >= $2 and kind in ('deposit', 'assignment', 'cash') and state = 'success'
		group by 1, 2`, tx.Institution(), from.MonthStart())
	for _, month := range months {
		desk.Received[month.Month] = month.Amount
	}
	return err
}

func payersWhere(ctx context.Context, tx *db.Tx, condition string, args ...any) ([]deposit.Payer, error) {
	return payerSeals.Intact(ctx, tx, selectPayers+` and `+condition+` order by p.id`, append([]any{tx.Institution()}, args...)...)
}

// Rules returns the institution's fee and interest rules.
func Rules(ctx context.Context, tx *db.Tx) ([]deposit.Rule, error) {
	return ruleSeals.Intact(ctx, tx, selectRules, tx.Institution())
}
