package prisoner_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bursar/domain/calendar"
	"bursar/domain/ledger"
	"bursar/domain/money"
	"bursar/domain/prisoner"
	"bursar/domain/settings"
)

func TestHeadroomIsTheLeastOfLimitAndMoney(t *testing.T) {
	blocked, stopped := account(300, 200), account(300, 200)
	blocked.Status, stopped.Stopped = ledger.Blocked, true
	limit := func(amount money.Amount) *money.Amount { return &amount }
	for i, c := range []struct {
		room prisoner.Headroom
		left money.Amount
	}{
		{prisoner.Headroom{Account: account(300, 200), Spent: 9000}, 500},
		{prisoner.Headroom{Account: account(300, 200), Limit: limit(1000), Spent: 100}, 500},
		{prisoner.Headroom{Account: account(300, 200), Limit: limit(1000), Spent: 900}, 100},
		{prisoner.Headroom{Account: account(300, 200), Limit: limit(800), Spent: 900}, 0},
		{prisoner.Headroom{Account: blocked}, 0},
		{prisoner.Headroom{Account: stopped}, 0},
	} {
		assert.Equal(t, c.left, c.room.Left(), i)
	}
}

func days(from, through calendar.Day) prisoner.SupplierPeriod {
	return prisoner.SupplierPeriod{From: today + from, Through: today + through}
}

func TestASuppliersPeriodIsFromADayToALeapYear(t *testing.T) {
	for period, fits := range map[prisoner.SupplierPeriod]bool{days(0, 0): true, days(0, 365): true, days(0, 366): false, days(1, 0): false, {}: false} {
		assert.Equal(t, fits, period.Check() == nil, period)
	}
	assert.ErrorContains(t, days(0, 366).Check(), "at most 365 days apart")
}

func TestASupplierIsPaidAgainForADayOnlyWithAReason(t *testing.T) {
	order := prisoner.SupplierOrder{SupplierPeriod: days(10, 20), Payee: payee("9100 000001")}
	paid := func(period prisoner.SupplierPeriod, account string, state ledger.State) []prisoner.SupplierPayment {
		return []prisoner.SupplierPayment{{SupplierPeriod: period, Account: account, State: state}}
	}
	for name, c := range map[string]struct {
		earlier []prisoner.SupplierPayment
		want    string
	}{
		"its first day":      {paid(days(0, 10), "9100000001", ledger.Success), "period_paid on again"},
		"its last day":       {paid(days(20, 30), "9100000001", ledger.Success), "period_paid on again"},
		"an unknown outcome": {paid(days(10, 20), "9100000001", ledger.Timeout), "period_paid on again"},
		"the day before":     {paid(days(0, 9), "9100000001", ledger.Success), ""},
		"the day after":      {paid(days(21, 30), "9100000001", ledger.Success), ""},
		"another supplier":   {paid(days(10, 20), "9100000002", ledger.Success), ""},
		"one that failed":    {paid(days(10, 20), "9100000001", ledger.Failed), ""},
		"one that came back": {paid(days(10, 20), "9100000001", ledger.Reversed), ""},
	} {
		_, err := order.Overlaps(c.earlier)
		assert.Equal(t, c.want, refusal(err), name)
	}

	order.Again = "补差"
	overlaps, err := order.Overlaps(paid(days(10, 20), "9100000001", ledger.Success))
	require.NoError(t, err)
	require.Len(t, overlaps, 2)
	assert.Contains(t, overlaps[1].String(), "补差")
}

func TestAPaymentBeyondTheUnpaidTakingsIsWarnedOf(t *testing.T) {
	takings := []settings.Takings{{Sold: 1000, GivenBack: 100}, {Sold: 200}}
	earlier := []prisoner.SupplierPayment{{Amount: 400, State: ledger.Success}, {Amount: 999, State: ledger.Failed}}
	assert.Empty(t, prisoner.SupplierOrder{Amount: 700}.Warnings(takings, earlier))
	assert.Equal(t, []string{"This is more than the 7.00 of the period’s takings that is still unpaid."}, texts(prisoner.SupplierOrder{Amount: 701}.Warnings(takings, earlier)))
}
