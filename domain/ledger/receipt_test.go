package ledger_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"bursar/domain/fault"
	"bursar/domain/ledger"
)

func TestWhatAnAccountCanExpect(t *testing.T) {
	prisoner := ledger.Account{Kind: ledger.Prisoner}
	for name, c := range map[string]struct {
		into  ledger.Account
		terms ledger.ReceiptTerms
		code  string
	}{
		"all of it reserved":    {prisoner, ledger.ReceiptTerms{Amount: 9, Labour: 9, Reserve: 9}, ""},
		"nothing":               {prisoner, ledger.ReceiptTerms{}, "invalid_amount"},
		"labour over the whole": {prisoner, ledger.ReceiptTerms{Amount: 9, Labour: 10}, "invalid_amount"},
		"reserve over labour":   {prisoner, ledger.ReceiptTerms{Amount: 9, Labour: 4, Reserve: 5}, "invalid_amount"},
		"a house's labour":      {ledger.Account{Kind: ledger.Payroll}, ledger.ReceiptTerms{Amount: 9, Labour: 1}, "invalid_amount"},
		"suspense":              {ledger.Account{Kind: ledger.Suspense}, ledger.ReceiptTerms{Amount: 9}, "invalid_house_account"},
		"a closed account":      {ledger.Account{Kind: ledger.Prisoner, Status: ledger.Closed}, ledger.ReceiptTerms{Amount: 9}, "account_closed"},
	} {
		assert.Equal(t, c.code, fault.Code(c.terms.Check(c.into)), name)
	}
}

func TestMoneyThatComesWithAPrisonerKeepsItsBucketsAndIsNoIncome(t *testing.T) {
	b := newBooks(t)
	b.courtOrder(9000, 50, ledger.TakeLater)
	receipt := ledger.Receipt{ReceiptTerms: ledger.ReceiptTerms{Account: zhang, Amount: 1000, Labour: 400, Reserve: 100, Carried: true}}
	assert.Equal(t, b.Terms.Day-2, b.must(receipt.Credit(b.id(), b.Terms.Day-2)).ValueDay)
	b.has(zhang, 600, 300, 100, 0)
}

func TestOnlyAnExpectedReceiptIsOverdue(t *testing.T) {
	receipt := ledger.Receipt{State: ledger.ReceiptExpected}
	assert.False(t, receipt.Overdue(11), "it has no due day")
	receipt.DueOn = 10
	assert.False(t, receipt.Overdue(10))
	assert.True(t, receipt.Overdue(11))
	assert.NoError(t, receipt.CheckExpected())
	receipt.State = ledger.ReceiptReceived
	assert.False(t, receipt.Overdue(11))
	assert.Equal(t, "receipt_ended", fault.Code(receipt.CheckExpected()))
}
