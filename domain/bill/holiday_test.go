package bill_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"bursar/domain/bill"
	"bursar/domain/calendar"
	"bursar/domain/money"
)

func TestPublishedHolidaysRollAMaturityUnlessStaffSayOtherwise(t *testing.T) {
	roll := func(own ...bill.Holiday) string {
		days := calendar.Workdays{}
		for _, holiday := range bill.WithPublished(own) {
			days[holiday.Day] = holiday.Working
		}
		return days.Roll(calendar.Date(2026, 2, 17)).String()
	}
	assert.Equal(t, "2026-02-24", roll())
	assert.Equal(t, "2026-02-20", roll(bill.Holiday{Day: calendar.Date(2026, 2, 20), Working: true}))
	assert.Equal(t, "2027-12-31", bill.PublishedThrough().String(), "the manual names this year")
}

func TestTheBanksInterestIsSharedToTheFen(t *testing.T) {
	worked := []money.Amount{100, 100, 100}
	assert.Equal(t, worked, bill.Terms{}.Share(worked))
	assert.Equal(t, []money.Amount{103, 104, 103}, bill.Terms{BankInterest: 310}.Share(worked))
}

func TestOnlyTradesThatStandAreSummed(t *testing.T) {
	trade := func(state bill.TradeState, fen int64) bill.Trade {
		return bill.Trade{State: state, Range: bill.Range{Start: 1, End: fen}, Interest: 1}
	}
	amount, interest := bill.Business{Kind: bill.Discount}.Standing([]bill.Trade{trade(bill.Signed, 500), trade(bill.Refused, 300), trade(bill.Sent, 20)})
	assert.Equal(t, []money.Amount{520, 2}, []money.Amount{amount, interest})
}

func TestAFaceThatSuggestsOtherBooksIsAMisfit(t *testing.T) {
	holders := bill.Holders{{ID: 1, Party: bill.Party{Name: "示例一厂"}}, {ID: 2, Party: bill.Party{Name: "示例二厂"}}}
	misfit := func(side bill.Side, face bill.Face) string {
		return holders.Misfit(bill.Piece{Holder: 1, Side: side, Face: face}).String()
	}
	assert.Contains(t, misfit(bill.Receivable, bill.Face{Drawer: "示例一厂"}), "probably payable")
	assert.Contains(t, misfit(bill.Receivable, bill.Face{Payee: "示例二厂"}), "made out to 示例二厂")
	assert.Contains(t, misfit(bill.Payable, bill.Face{Drawer: "示例二厂"}), "does not owe")
	assert.Empty(t, misfit(bill.Payable, bill.Face{Drawer: "示例一厂"}))
	assert.Empty(t, misfit(bill.Receivable, bill.Face{Payee: "示例一厂"}))
}
