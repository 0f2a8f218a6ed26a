package day

import (
	"maps"
	"slices"

	"bursar/domain/ledger"
	"bursar/domain/money"
)

// WingRow is a prisoner's line on a wing sheet.
type WingRow struct {
	Account          ledger.Account
	Opening, Closing ledger.Balances
	ledger.Flow
}

// WingSheet is the sheet that a wing's prisoners sign.
type WingSheet struct {
	Name string
	Rows []WingRow
}

// NewWingSheets puts the rows, in their order, on a sheet for each wing. broughtForward has the balances
// that came from earlier books during the period, which are no income. A closed account is
// listed only if it held or received money.
func NewWingSheets(rows []WingRow, broughtForward map[ledger.AccountID]money.Amount) (sheets []WingSheet) {
	byWing := map[string][]WingRow{}
	for _, row := range rows {
		row.Opening.Book += broughtForward[row.Account.ID]
		row.In -= broughtForward[row.Account.ID]
		if row.Account.Status != ledger.Closed || row.Opening.Book != 0 || row.In != 0 {
			byWing[row.Account.Wing] = append(byWing[row.Account.Wing], row)
		}
	}
	for _, name := range slices.SortedFunc(maps.Keys(byWing), ledger.CompareWings) {
		sheets = append(sheets, WingSheet{Name: name, Rows: byWing[name]})
	}
	return sheets
}
