package daydb

import (
	"context"
	"slices"

	"bursar/db"
	"bursar/db/ledgerdb"
	"bursar/domain/day"
	"bursar/domain/ledger"
)

// WingSheets returns the sheet of one wing, or of each if none is named. Prisoners are listed
// where they are now; a closed account only if it held or moved money in the period.
func WingSheets(ctx context.Context, tx *db.Tx, wing string, period day.Period) (wings []day.WingSheet, _ error) {
	if err := period.CheckShort(tx.Day); err != nil {
		return nil, err
	}
	accounts, err := ledgerdb.AccountsWhere(ctx, tx, `a.kind = $2 and $3 in ('', a.wing) order by a.wing, a.number`, ledger.Prisoner, wing)
	if err != nil {
		return nil, err
	}
	ids := db.Map(accounts, func(a ledger.Account) ledger.AccountID { return a.ID })
	opening, err := BalancesAt(ctx, tx, period.From-1, ids...)
	if err != nil {
		return nil, err
	}
	closing, err := BalancesAt(ctx, tx, period.To, ids...)
	if err != nil {
		return nil, err
	}
	flows, err := Flows(ctx, tx, period.From, period.To)
	if err != nil {
		return nil, err
	}
	brought, err := ledgerdb.TransactionsWhere(ctx, tx, `t.kind = $2 and t.day between $3 and $4`, ledger.KindOpening, period.From, period.To)
	for _, t := range brought { // from earlier books, and so no income
		start, flow := opening[t.To], flows[t.To]
		start.Book, flow.In = start.Book+t.Amount, flow.In-t.Amount
		opening[t.To], flows[t.To] = start, flow
	}
	for _, account := range accounts {
		row := day.WingRow{Account: account, Opening: opening[account.ID], Closing: closing[account.ID], Flow: flows[account.ID]}
		if account.Status == ledger.Closed && row.Opening.Book == 0 && row.In == 0 {
			continue
		}
		if len(wings) == 0 || wings[len(wings)-1].Name != account.Wing {
			wings = append(wings, day.WingSheet{Name: account.Wing})
		}
		wings[len(wings)-1].Rows = append(wings[len(wings)-1].Rows, row)
	}
	slices.SortFunc(wings, func(a, b day.WingSheet) int { return ledger.CompareWings(a.Name, b.Name) })
	return wings, err
}
