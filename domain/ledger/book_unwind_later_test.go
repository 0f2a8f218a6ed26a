package ledger_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"bursar/domain/ledger"
	"bursar/domain/money"
	"bursar/domain/ref"
)

func (b *books) earn(amount money.Amount) ref.ID {
	b.must(ledger.Credit{ID: b.id(), Kind: ledger.KindReceipt, Account: payroll, Amount: amount})
	return b.must(ledger.Transfer{ID: b.id(), Kind: ledger.KindWage, From: payroll, To: zhang, Amount: amount, Into: ledger.Into{Labour: amount}}).ID
}

func TestADebtThatIsOwedAgainTakesLaterMoney(t *testing.T) {
	b := newBooks(t)
	b.must(ledger.Debit{ID: b.id(), Kind: ledger.KindBankDebit, Account: zhang, Amount: 700, Owe: true})
	first := b.earn(1000)
	b.earn(1000)
	b.must(ledger.Reverse{ID: b.id(), Original: first})
	b.has(zhang, 0, 300, 0, 0)
	require.Zero(t, b.account(zhang).Owed)
}

func TestAWaitingPayoutGivesUpAReversedWage(t *testing.T) {
	b := newBooks(t)
	b.must(ledger.Payout{ID: b.id(), Account: zhang, Amount: 5000, Source: ledger.Source{Wait: true}})
	b.must(ledger.Reverse{ID: b.id(), Original: b.earn(1000)})
	b.has(zhang, 0, 0, 0, 0)
	b.earn(4000)
	b.has(zhang, 0, 0, 4000, 0)
	require.Zero(t, b.account(shortfall).Book)
}

func TestAReversalWaitsForTheShareOnItsWayToTheCreditor(t *testing.T) {
	b := newBooks(t)
	order := b.courtOrder(9000, 30, ledger.TakeLater)
	wage := b.earn(1000)
	payment := b.must(ledger.Payout{ID: b.id(), Account: zhang, Amount: 300, Source: ledger.Source{Hold: order}})
	b.refuses("share_in_transit", ledger.Reverse{ID: b.id(), Original: wage})
	b.move(payment, ledger.Failed)
	b.must(ledger.Reverse{ID: b.id(), Original: wage})
	b.has(zhang, 0, 0, 0, 0)
	require.Equal(t, money.Amount(9000), b.account(zhang).Owed)
}

func TestADebtThatTheCreditPaidDoesNotHideTheShareOnItsWay(t *testing.T) {
	b := newBooks(t)
	b.must(ledger.Debit{ID: b.id(), Kind: ledger.KindBankDebit, Account: zhang, Amount: 400, Owe: true})
	order := b.courtOrder(9000, 30, ledger.TakeLater)
	wage := b.earn(1000)
	b.must(ledger.Payout{ID: b.id(), Account: zhang, Amount: 300, Source: ledger.Source{Hold: order}})
	b.refuses("share_in_transit", ledger.Reverse{ID: b.id(), Original: wage})
}
