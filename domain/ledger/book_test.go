package ledger_test

import (
	"encoding/binary"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"bursar/domain/calendar"
	"bursar/domain/fault"
	"bursar/domain/ledger"
	"bursar/domain/money"
	"bursar/domain/phrase"
	"bursar/domain/ref"
)

const (
	zhang ledger.AccountID = iota + 1
	li
	canteen
	payroll
	suspense
	fees
	shortfall
	elsewhere
)

// books applies orders to a ledger.Book and keeps the balances in view.
type books struct {
	*ledger.Book
	t   require.TestingT
	ids uint64
}

func newBooks(t require.TestingT) *books {
	kinds := []ledger.AccountKind{
		ledger.Prisoner, ledger.Prisoner, ledger.Canteen, ledger.Payroll, ledger.Suspense, ledger.Fees, ledger.Shortfall, ledger.Prisoner,
	}
	var accounts []ledger.Account
	for i, kind := range kinds {
		accounts = append(accounts, ledger.Account{ID: ledger.AccountID(i + 1), BankAccount: 1, Kind: kind, Number: "n", Name: "n", Status: ledger.Active})
	}
	accounts[elsewhere-1].BankAccount = 2
	return &books{t: t, Book: ledger.NewBook(ledger.Terms{Day: calendar.MustParse("2026-12-01")}, accounts, nil)}
}

func (b *books) id() (id ref.ID) {
	b.ids++
	binary.BigEndian.PutUint64(id[:], b.ids)
	return id
}

func (b *books) must(order ledger.Order) ledger.Transaction {
	result, err := b.Apply(order)
	require.NoError(b.t, err)
	return result.Transaction
}

func (b *books) refuses(code string, order ledger.Order) {
	before := b.Changes()
	_, err := b.Apply(order)
	require.Equal(b.t, code, fault.Code(err), "%v", err)
	require.Equal(b.t, before.Accounts, b.Changes().Accounts)
}

func (b *books) account(id ledger.AccountID) ledger.Account {
	accounts := b.Changes().Accounts
	if at := slices.IndexFunc(accounts, func(a ledger.Account) bool { return a.ID == id }); at >= 0 {
		return accounts[at]
	}
	return ledger.Account{}
}

func (b *books) transaction(id ref.ID) ledger.Transaction {
	made := b.Changes().Made
	return made[slices.IndexFunc(made, func(t ledger.Transaction) bool { return t.ID == id })]
}

// has checks personal, labour, frozen and in transit.
func (b *books) has(id ledger.AccountID, want ...money.Amount) {
	a := b.account(id)
	require.Equal(b.t, want, []money.Amount{a.Personal, a.Labour, a.Frozen, a.InTransit})
}

func (b *books) credit(id ledger.AccountID, personal, labour money.Amount) ledger.Transaction {
	return b.must(ledger.Credit{ID: b.id(), Kind: ledger.KindDeposit, Account: id, Amount: personal + labour, Into: ledger.Into{Labour: labour}})
}

func (b *books) buy(amount money.Amount) ledger.Transfer {
	return ledger.Transfer{ID: b.id(), Kind: ledger.KindPurchase, From: zhang, To: canteen, Amount: amount, Limited: true}
}

func (b *books) freeze(amount money.Amount) ledger.Freeze {
	return ledger.Freeze{ID: b.id(), Account: zhang, Amount: amount, Terms: ledger.HoldTerms{Reason: ledger.HoldCourt}}
}

func (b *books) move(t ledger.Transaction, states ...ledger.State) ledger.Transaction {
	for _, state := range states {
		t = b.must(t.Move(state, phrase.Message{}))
	}
	return t
}

// paid returns a payout that succeeded and that the statement has shown.
func (b *books) paid(amount money.Amount) ledger.Transaction {
	payout := b.move(b.must(ledger.Payout{ID: b.id(), Account: zhang, Amount: amount}), ledger.BankSubmitted, ledger.Success)
	return b.must(ledger.Clear{Transaction: payout.ID, Amount: -amount})
}

func TestDebitsTakePersonalThenLabourUnlessSetOtherwise(t *testing.T) {
	b := newBooks(t)
	b.credit(zhang, 100, 100)
	b.must(b.buy(30))
	b.has(zhang, 70, 100, 0, 0)
	b.Terms.Settings.LabourFirst = true
	b.must(b.buy(120))
	b.has(zhang, 50, 0, 0, 0)
	b.refuses("insufficient_funds", b.buy(51))
}

func TestAHoldRemembersItsBuckets(t *testing.T) {
	b := newBooks(t)
	b.credit(zhang, 100, 100)
	hold := b.must(b.freeze(150))
	b.has(zhang, 0, 50, 150, 0)
	b.refuses("insufficient_funds", b.buy(51))
	b.refuses("invalid_amount", ledger.Release{ID: b.id(), Account: zhang, Hold: hold.ID, Amount: 151})
	b.must(ledger.Release{ID: b.id(), Account: zhang, Hold: hold.ID})
	b.has(zhang, 100, 100, 0, 0)
	b.refuses("hold_closed", ledger.Release{ID: b.id(), Account: zhang, Hold: hold.ID})
}

func TestFailureGivesBackToTheHoldThatPaid(t *testing.T) {
	b := newBooks(t)
	b.credit(zhang, 100, 100)
	hold := b.must(b.freeze(150))
	payout := b.must(ledger.Payout{ID: b.id(), Account: zhang, Amount: 150, Source: ledger.Source{Hold: hold.ID}})
	b.has(zhang, 0, 50, 0, 150)
	b.move(payout, ledger.BankSubmitted, ledger.Timeout, ledger.Failed)
	b.has(zhang, 0, 50, 150, 0)
}

func TestTheFirstWriterWins(t *testing.T) {
	b := newBooks(t)
	b.credit(zhang, 100, 0)
	pending := b.must(ledger.Payout{ID: b.id(), Account: zhang, Amount: 60})
	b.refuses("invalid_transition", pending.Move(ledger.Success, phrase.Message{}))
	sent := b.move(pending, ledger.BankSubmitted)
	b.refuses("stale", pending.Move(ledger.Failed, phrase.Message{}))
	b.refuses("invalid_transition", sent.Move(ledger.Pending, phrase.Message{}))
	b.move(sent, ledger.Success)

	second, err := b.Apply(sent.Move(ledger.Success, phrase.Message{}))
	require.NoError(t, err)
	require.True(t, second.Replayed)
	b.refuses("contradiction", sent.Move(ledger.Failed, phrase.Message{}))
	b.has(zhang, 40, 0, 0, 0)
}

func TestAPayoutOnTheStatementCannotFail(t *testing.T) {
	b := newBooks(t)
	b.credit(zhang, 100, 0)
	sent := b.move(b.must(ledger.Payout{ID: b.id(), Account: zhang, Amount: 60}), ledger.BankSubmitted)
	b.must(ledger.Clear{Transaction: sent.ID, Amount: -60})
	b.refuses("contradiction", sent.Move(ledger.Failed, phrase.Message{}))
	b.refuses("already_cleared", ledger.Clear{Transaction: sent.ID, Amount: -60})
}

func TestAShortPayoutCanWaitForLaterCredits(t *testing.T) {
	b := newBooks(t)
	b.credit(zhang, 30, 0)
	payout := b.must(ledger.Payout{ID: b.id(), Account: zhang, Amount: 100, Source: ledger.Source{Wait: true}})
	b.credit(zhang, 0, 50)
	b.has(zhang, 0, 0, 80, 0)
	require.Equal(t, ledger.Created, b.transaction(payout.ID).State)

	b.credit(zhang, 25, 0)
	b.has(zhang, 5, 0, 0, 100)
	b.move(b.transaction(payout.ID), ledger.Failed)
	b.has(zhang, 55, 50, 0, 0)
}

func TestCancellingAWaitingPayoutFreesWhatItGathered(t *testing.T) {
	b := newBooks(t)
	b.credit(zhang, 10, 20)
	b.move(b.must(ledger.Payout{ID: b.id(), Account: zhang, Amount: 100, Source: ledger.Source{Wait: true}}), ledger.Failed)
	b.credit(zhang, 100, 0)
	b.has(zhang, 110, 20, 0, 0)
}

func TestReversingASpentDepositLeavesADebtThatLaterCreditsPay(t *testing.T) {
	b := newBooks(t)
	deposit := b.credit(zhang, 200, 0)
	b.must(b.buy(150))
	reversal := b.must(ledger.Reverse{ID: b.id(), Original: deposit.ID, Against: suspense})
	require.Equal(t, money.Amount(150), reversal.Debt())
	b.has(zhang, 0, 0, 0, 0)
	b.has(suspense, 200, 0, 0, 0)
	b.has(shortfall, -150, 0, 0, 0)
	b.refuses("not_reversible", ledger.Reverse{ID: b.id(), Original: reversal.ID})
	b.refuses("invalid_hold", ledger.Release{ID: b.id(), Account: zhang, Hold: reversal.ID})

	b.credit(zhang, 100, 0)
	b.credit(zhang, 0, 80)
	b.has(zhang, 0, 30, 0, 0)
	b.has(shortfall, 0, 0, 0, 0)
}

func TestReversingCreatesNoMoney(t *testing.T) {
	b := newBooks(t)
	deposit := b.credit(zhang, 50, 50)
	payout := b.paid(80)
	b.refuses("needs_house_account", ledger.Reverse{ID: b.id(), Original: deposit.ID})
	b.refuses("needs_house_account", ledger.Reverse{ID: b.id(), Original: payout.ID})
	b.refuses("needs_house_account", ledger.Refund{ID: b.id(), Original: payout.ID, Amount: 1})
	b.refuses("insufficient_funds", ledger.Reverse{ID: b.id(), Original: payout.ID, Against: canteen})
	b.refuses("invalid_house_account", ledger.Reverse{ID: b.id(), Original: payout.ID, Against: li})
	b.refuses("over_refund", ledger.Reverse{ID: b.id(), Original: payout.ID, Returned: 81})

	b.must(ledger.Reverse{ID: b.id(), Original: payout.ID, Against: fees})
	b.has(zhang, 50, 50, 0, 0)
	b.has(fees, -80, 0, 0, 0)
	b.refuses("insufficient_funds", ledger.Payout{ID: b.id(), Account: fees, Amount: 1})
}

func TestASettingSaysWhereAReturnGoes(t *testing.T) {
	b := newBooks(t)
	b.credit(zhang, 50, 50)
	b.must(ledger.Reverse{ID: b.id(), Original: b.paid(80).ID, Returned: 80})
	b.has(zhang, 50, 50, 0, 0)
	b.Terms.Settings.ReturnToPersonal = true
	b.must(ledger.Reverse{ID: b.id(), Original: b.paid(80).ID, Returned: 75})
	b.has(zhang, 75, 20, 0, 0)
}

func TestRefundsGiveBackTheLastTakenFirstAndFreeTheLimit(t *testing.T) {
	b := newBooks(t)
	b.credit(zhang, 50, 50)
	bought := b.must(b.buy(80))
	b.must(ledger.Refund{ID: b.id(), Original: bought.ID, Amount: 40})
	b.has(zhang, 10, 50, 0, 0)
	require.Equal(t, money.Amount(40), b.account(zhang).Spent)
	b.refuses("over_refund", ledger.Refund{ID: b.id(), Original: bought.ID, Amount: 41})
	require.Equal(t, money.Amount(40), b.must(ledger.Reverse{ID: b.id(), Original: bought.ID}).Amount)
	b.has(zhang, 50, 50, 0, 0)
}

func TestASyncTakesTheNewestHoldLastAndCanBeGivenBack(t *testing.T) {
	b := newBooks(t)
	b.credit(zhang, 100, 100)
	older, newer := b.must(b.freeze(60)), b.must(b.freeze(60))
	sync := ledger.Debit{ID: b.id(), Kind: ledger.KindSync, Account: zhang, Amount: 201, IntoHolds: true, Provisional: true}
	b.refuses("insufficient_funds", sync)

	sync.Amount = 150
	b.must(sync)
	account := b.account(zhang)
	require.Equal(t, []money.Amount{50, 0}, []money.Amount{account.Hold(older.ID).Held(), account.Hold(newer.ID).Held()})

	b.must(ledger.Clear{Transaction: sync.ID, Amount: -30})
	b.refuses("needs_house_account", ledger.Refund{ID: b.id(), Original: sync.ID, Amount: 121})
	b.must(ledger.Refund{ID: b.id(), Original: sync.ID, Amount: 120})
	b.has(zhang, 0, 50, 120, 0)
}

func TestOrdersTakeTheirShareByPriorityAndSpareTheFloor(t *testing.T) {
	b := newBooks(t)
	order := func(total money.Amount, priority, share int, floor money.Amount) ref.ID {
		freeze := b.freeze(total)
		freeze.Take, freeze.Terms.Priority, freeze.Terms.SharePercent, freeze.Terms.Floor = ledger.TakeLater, priority, share, floor
		return b.must(freeze).ID
	}
	fine, compensation := order(100000, 2, 50, 2000), order(100000, 1, 50, 0)
	b.credit(zhang, 0, 10001)

	account := b.account(zhang)
	require.Equal(t, []money.Amount{5000, 3001}, []money.Amount{account.Hold(compensation).Held(), account.Hold(fine).Held()})
	b.has(zhang, 0, 2000, 8001, 0)
}

func TestStatusAndBankAccountLimitWhereMoneyGoes(t *testing.T) {
	b := newBooks(t)
	b.credit(zhang, 100, 0)
	b.refuses("other_bank_account", ledger.Transfer{ID: b.id(), Kind: ledger.KindTransfer, From: zhang, To: elsewhere, Amount: 1})
	payout := b.must(ledger.Payout{ID: b.id(), Account: zhang, Amount: 60})

	b.must(ledger.Amend{Account: zhang, Status: ledger.Blocked})
	b.refuses("account_blocked", b.buy(1))
	b.must(ledger.Amend{Account: zhang, Status: ledger.Closed})
	b.refuses("account_closed", ledger.Credit{ID: b.id(), Kind: ledger.KindDeposit, Account: zhang, Amount: 1})
	b.move(payout, ledger.Failed)
	b.has(zhang, 100, 0, 0, 0)
}
