package day_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"bursar/domain/calendar"
	"bursar/domain/day"
	"bursar/domain/ledger"
	"bursar/domain/money"
	"bursar/domain/reconcile"
	"bursar/domain/statement"
)

func TestDedicatedAccountsAreSummedAndAreAsOldAsTheirOldestFigure(t *testing.T) {
	run := func(on calendar.Day, difference money.Amount) reconcile.Run {
		return reconcile.Run{
			GeneralLedger: 110 + difference, NetInTransit: 10, Difference: difference, Gross: difference.Abs(),
			Figure: reconcile.Figure{Figure: statement.Figure{Day: on, Balance: 100}},
		}
	}
	banks, behind := day.SumBanks([]ledger.BankAccount{
		{ID: 1, Kind: ledger.Dedicated}, {ID: 2, Kind: ledger.Pooled, Number: "P"}, {ID: 3, Kind: ledger.Dedicated},
		{ID: 4, Kind: ledger.Pooled, OpeningDate: 10}, {ID: 5, Kind: ledger.Pooled, OpeningDate: 9},
	}, map[ledger.BankAccountID]reconcile.Run{1: run(11, 5), 2: run(10, 0), 3: run(8, -5)}, 10)

	assert.Equal(t, []day.Bank{
		{Number: "P", FigureDay: 10, GeneralLedger: 110, BankBalance: 100, NetInTransit: 10},
		{FigureDay: 8, GeneralLedger: 220, BankBalance: 200, NetInTransit: 20, Gross: 10},
	}, banks)
	assert.Equal(t, 2, behind, "the third and the fifth")
}
