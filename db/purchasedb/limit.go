package purchasedb

import (
	"context"

	"bursar/db"
	"bursar/db/gradedb"
	"bursar/domain/canteen"
	"bursar/domain/grade"
	"bursar/domain/ledger"
	"bursar/domain/money"
	"bursar/domain/spending"
)

// Limits are the monthly limits of some prisoners on the open day.
type Limits struct {
	tx     *db.Tx
	grades map[ledger.AccountID]grade.Grade
}

// LimitsOf returns the accounts' limits. It makes one query, and none where no grade
// has a limit of its own.
func LimitsOf(ctx context.Context, tx *db.Tx, ids []ledger.AccountID) (Limits, error) {
	if len(tx.Settings.GradeLimits) == 0 {
		return Limits{tx: tx}, nil
	}
	grades, err := gradedb.On(ctx, tx, tx.Day, ids)
	return Limits{tx: tx, grades: grades}, err
}

// Of returns what the account's month may come to, or nil for no limit.
func (l Limits) Of(id ledger.AccountID) *money.Amount {
	return l.tx.Settings.LimitOn(l.tx.Day, l.grades[id])
}

// On puts a purchase under its payer's limit, unless its category is exempt. The
// ledger then counts it under the account's lock, whichever way it came in.
func (l Limits) On(order ledger.Transfer) ledger.Transfer {
	if !l.tx.Settings.Exempts(spending.Category(order.Category)) {
		order.Limited, order.Limit = true, l.Of(order.From)
	}
	return order
}

// HeadroomOf returns the headroom of each account.
func HeadroomOf(ctx context.Context, tx *db.Tx, accounts ...ledger.Account) ([]canteen.Headroom, error) {
	limits, err := LimitsOf(ctx, tx, db.Map(accounts, func(a ledger.Account) ledger.AccountID { return a.ID }))
	if err != nil {
		return nil, err
	}
	return db.Map(accounts, func(a ledger.Account) canteen.Headroom {
		return canteen.Headroom{Account: a, Limit: limits.Of(a.ID), Spent: a.SpentIn(tx.Day)}
	}), nil
}
