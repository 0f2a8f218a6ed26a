package ledger_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"bursar/domain/ledger"
	"bursar/domain/ref"
)

func TestEachOrderNamesWhatMustBeLocked(t *testing.T) {
	id, other := ref.ID{1}, ref.ID{2}
	own, theirs, his := []ref.ID{id}, []ref.ID{other}, []ledger.AccountID{zhang}
	for _, c := range []struct {
		order ledger.Order
		want  ledger.Needs
	}{
		{ledger.Credit{ID: id, Account: zhang}, ledger.Needs{Making: own, Accounts: his}},
		{ledger.By{Order: ledger.Payout{ID: id, Account: zhang}}, ledger.Needs{Making: own, Accounts: his}},
		{ledger.Freeze{ID: id, Account: zhang}, ledger.Needs{Making: own, Accounts: his}},
		{ledger.Release{ID: id, Account: zhang}, ledger.Needs{Making: own, Accounts: his}},
		{ledger.Amend{Account: zhang}, ledger.Needs{Accounts: his}},
		{ledger.Extend{Account: zhang}, ledger.Needs{Accounts: his}},
		{ledger.Move{Transaction: other}, ledger.Needs{Transactions: theirs}},
		{ledger.Clear{Transaction: other}, ledger.Needs{Transactions: theirs}},
		{ledger.Unclear{Transaction: other}, ledger.Needs{Transactions: theirs}},
		{ledger.Refund{ID: id, Original: other}, ledger.Needs{Making: own, Transactions: theirs, Shortfall: true}},
		{
			ledger.Transfer{ID: id, From: payroll, To: zhang, Into: ledger.Into{Labour: 2, Reserve: 1}},
			ledger.Needs{Making: own, Accounts: []ledger.AccountID{payroll, zhang}, Holds: []ref.ID{ledger.ReserveHold(zhang)}},
		},
		{
			ledger.Reverse{ID: id, Original: other, Against: fees},
			ledger.Needs{Making: own, Accounts: []ledger.AccountID{fees}, Transactions: theirs, Undoing: theirs, Shortfall: true},
		},
		{
			ledger.Debit{ID: id, Account: zhang, TakesBack: other, Owe: true},
			ledger.Needs{Making: own, Accounts: his, Transactions: theirs, Undoing: theirs, Shortfall: true},
		},
	} {
		assert.Equal(t, &c.want, ledger.NeedsOf([]ledger.Order{c.order}), "%T", c.order)
	}
}

func TestLoadedRecordsLeadToMore(t *testing.T) {
	var needs ledger.Needs
	needs.Follow(ledger.Transaction{
		Kind: ledger.KindCollection, From: zhang, To: shortfall, Details: ledger.Details{Reference: "debt"},
		Paid: ledger.Parts{{Personal: 1}, {Hold: ref.ID{3}, Labour: 1}},
	})
	assert.Equal(t, ledger.Needs{Accounts: []ledger.AccountID{zhang, shortfall}, Debts: []string{"debt"}, Holds: []ref.ID{{3}}}, needs)

	assert.True(t, needs.FollowHold(ledger.Hold{HoldTerms: ledger.HoldTerms{Reason: ledger.HoldPayout}, Wanted: 1}))
	assert.False(t, needs.Shortfall)
	assert.False(t, needs.FollowHold(ledger.Hold{HoldTerms: ledger.HoldTerms{Reason: ledger.HoldDebt}, Wanted: 1}))
	assert.True(t, needs.Shortfall)
}
