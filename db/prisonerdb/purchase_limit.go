package prisonerdb

import (
	"context"

	"bursar/db"
	"bursar/db/ledgerdb"
	"bursar/domain/ledger"
	"bursar/domain/money"
	"bursar/domain/prisoner"
	"bursar/domain/settings"
)

// spendingLimits are the monthly limits of some prisoners on the open day.
type spendingLimits struct {
	tx     *db.Tx
	grades map[ledger.AccountID]settings.Grade
}

// spendingLimitsOf returns the accounts' limits. It makes one query, and none where no grade
// has a limit of its own.
func spendingLimitsOf(ctx context.Context, tx *db.Tx, ids []ledger.AccountID) (spendingLimits, error) {
	if len(tx.Settings.GradeLimits) == 0 {
		return spendingLimits{tx: tx}, nil
	}
	grades, err := ledgerdb.GradesOn(ctx, tx, tx.Day, ids)
	if err != nil {
		return spendingLimits{}, err
	}
	return spendingLimits{tx: tx, grades: grades}, nil
}

// Of returns what the account's month may come to, or nil for no limit.
func (l spendingLimits) Of(id ledger.AccountID) *money.Amount {
	return l.tx.Settings.LimitOn(l.tx.Day, l.grades[id])
}

// On puts a purchase under its payer's limit, unless its category is exempt. The
// ledger then counts it under the account's lock, whichever way it came in.
func (l spendingLimits) On(order ledger.Transfer) ledger.Transfer {
	if !l.tx.Settings.Exempts(settings.Category(order.Category)) {
		order.Limited, order.Limit = true, l.Of(order.From)
	}
	return order
}

// HeadroomOf returns the headroom of each account.
func HeadroomOf(ctx context.Context, tx *db.Tx, accounts ...ledger.Account) ([]prisoner.Headroom, error) {
	limits, err := spendingLimitsOf(ctx, tx, db.Map(accounts, func(a ledger.Account) ledger.AccountID { return a.ID }))
	if err != nil {
		return nil, err
	}
	return db.Map(accounts, func(a ledger.Account) prisoner.Headroom {
		return prisoner.Headroom{Account: a, Limit: limits.Of(a.ID), Spent: a.SpentIn(tx.Day)}
	}), nil
}
