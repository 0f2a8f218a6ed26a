package ledgerdb

import (
	"context"

	"bursar/db"
	"bursar/domain/calendar"
	"bursar/domain/ledger"
	"bursar/domain/money"
)

// HoldFilter chooses among open holds other than release reserves. A zero field chooses all.
type HoldFilter struct {
	Reason   ledger.HoldReason
	LapsesBy calendar.Day
}

// ListHolds returns up to limit open holds, those that lapse soonest first.
func ListHolds(ctx context.Context, tx *db.Tx, filter HoldFilter, limit int) ([]ledger.ListedHold, error) {
	var where db.Condition
	where.And(`h.open and h.reason <> ?`, ledger.HoldReserve)
	where.AndIf(filter.Reason != "", `h.reason = ?`, filter.Reason)
	where.AndIf(filter.LapsesBy != 0, `h.expires_on <= ?`, filter.LapsesBy)
	holds, err := holdsWhere(ctx, tx, where.Page("h.expires_on, h.opened_at, h.id", limit), where.Args...)
	if err != nil {
		return nil, err
	}
	accounts, err := AccountsByID(ctx, tx, db.Map(holds, func(h ledger.Hold) ledger.AccountID { return h.Account })...)
	if err != nil {
		return nil, err
	}
	return db.Map(holds, func(h ledger.Hold) ledger.ListedHold { return ledger.ListedHold{Hold: h, About: accounts[h.Account]} }), nil
}

// Debts returns what each of the accounts owes to the pool.
func Debts(ctx context.Context, tx *db.Tx, accounts []ledger.AccountID) (map[ledger.AccountID]money.Amount, error) {
	holds, err := holdsWhere(ctx, tx, `h.account_id = any($2) and h.open and h.reason = $3`, accounts, ledger.HoldDebt)
	if err != nil {
		return nil, err
	}
	debts := map[ledger.AccountID]money.Amount{}
	for _, hold := range holds {
		debts[hold.Account] += hold.Wanted
	}
	return debts, nil
}
