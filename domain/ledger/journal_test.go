package ledger_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"

	"bursar/domain/ledger"
)

func TestTheJournalOfADepositAPurchaseAFreezeAndAPayout(t *testing.T) {
	b := newBooks(t)
	b.credit(zhang, 1000, 0)
	b.must(b.buy(300))
	b.must(b.freeze(50))
	b.paid(200)
	b.must(ledger.Payout{ID: b.id(), Account: zhang, Amount: 70})

	var lines []ledger.JournalLine
	closing := ledger.HeadBalances{ledger.BankHead: 800}
	for _, e := range b.Changes().Entries {
		lines = append(lines, ledger.PostedSum{
			Kind: b.transaction(e.Transaction).Kind, Account: b.account(e.Account).Kind,
			Book: ledger.FlowOf(e.Book), InTransit: ledger.FlowOf(e.InTransit), Bank: ledger.FlowOf(e.Bank),
		}.Lines()...)
	}
	for _, account := range b.Changes().Accounts {
		closing.AddAccount(account.Kind, account.Balances)
	}
	assert.Equal(t, []ledger.JournalLine{
		{Kind: "deposit", Head: "bank", Debit: 1000}, {Kind: "deposit", Head: "prisoner", Credit: 1000},
		{Kind: "payout", Head: "bank", Credit: 200}, {Kind: "payout", Head: "in_transit", Debit: 200, Credit: 270}, {Kind: "payout", Head: "prisoner", Debit: 270},
		{Kind: "purchase", Head: "canteen", Credit: 300}, {Kind: "purchase", Head: "prisoner", Debit: 300},
	}, ledger.SumJournal(lines))

	trial := ledger.NewTrialBalance(nil, lines, closing)
	assert.Equal(t, ledger.TrialBalance{
		{Head: "bank", Debit: 1000, Credit: 200, Closing: 800}, {Head: "prisoner", Debit: 570, Credit: 1000, Closing: -430},
		{Head: "canteen", Credit: 300, Closing: -300}, {Head: "in_transit", Debit: 200, Credit: 270, Closing: -70},
	}, trial)
	assert.Empty(t, trial.Faults())
}

func TestATrialBalanceSaysWhereItIsOut(t *testing.T) {
	for want, trial := range map[string]ledger.TrialBalance{
		"The period’s debits and credits differ by 0.30.": {{Head: "bank", Debit: 30}},
		"The opening debits and credits differ by 0.05.":  {{Head: "bank", Opening: 100}, {Head: "prisoner", Opening: -105}},
		"The closing debits and credits differ by 0.01.":  {{Head: "bank", Closing: 100}, {Head: "prisoner", Closing: -101}},
		"Canteen: the closing balance is 0.30 away":       {{Head: "prisoner", Closing: 30}, {Head: "canteen", Closing: -30}},
	} {
		assert.Contains(t, fmt.Sprint(trial.Faults()), want)
	}
}
