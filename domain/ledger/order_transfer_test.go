package ledger_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"bursar/domain/calendar"
	"bursar/domain/ledger"
	"bursar/domain/money"
)

func TestTheMonthlyLimitCountsWhatWasKeptAndStartsAfresh(t *testing.T) {
	b := newBooks(t)
	b.credit(zhang, 1000, 0)
	within := func(amount money.Amount) ledger.Transfer {
		order := b.buy(amount)
		order.Limit = new(money.Amount(300))
		return order
	}
	december := b.must(within(200))
	b.refuses("over_limit", within(101))
	b.must(within(100))
	exempt := b.buy(50)
	exempt.Limited = false
	b.must(exempt)
	assert.EqualValues(t, 300, b.account(zhang).Spent)

	b.Terms.Day = calendar.MustParse("2027-01-01")
	b.must(within(250))
	b.must(ledger.Refund{ID: b.id(), Original: december.ID, Amount: 200})
	b.refuses("over_limit", within(51)) // December's refund frees nothing of January's
	b.must(within(50))
	b.has(zhang, 550, 0, 0, 0)
	b.has(canteen, 450, 0, 0, 0)
}

func TestOnlyTheInstitutionTakesFromABlockedAccount(t *testing.T) {
	b := newBooks(t)
	b.credit(zhang, 100, 0)
	b.must(ledger.Amend{Account: zhang, Status: ledger.Blocked})
	adjustment := ledger.Transfer{ID: b.id(), Kind: ledger.KindAdjustment, From: zhang, To: fees, Amount: 30}
	payout := ledger.Payout{ID: b.id(), Account: zhang, Amount: 20}
	b.refuses("account_blocked", adjustment)
	b.refuses("account_blocked", payout)

	adjustment.Compelled, payout.Source.Compelled = true, true
	b.must(adjustment)
	b.must(payout)
	b.has(zhang, 50, 0, 0, 20)
}

func TestATransferNeedsTwoAccountsOfTheBooks(t *testing.T) {
	b := newBooks(t)
	b.credit(zhang, 100, 0)
	for to, code := range map[ledger.AccountID]string{zhang: "same_account", 0: "same_account", 99: "unknown_account"} {
		b.refuses(code, ledger.Transfer{ID: b.id(), Kind: ledger.KindTransfer, From: zhang, To: to, Amount: 1})
	}
}
