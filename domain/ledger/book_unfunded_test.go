package ledger_test

import (
	"testing"
	"time"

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

func TestAShareInTransitFollowsItsReturnedCreditOnceThePayoutFails(t *testing.T) {
	for name, c := range map[string]struct {
		own, share        money.Amount
		openedSince       bool
		ends              ledger.State
		free, debt, wants money.Amount
	}{
		"it pays the debt":           {share: 300, ends: ledger.Failed, wants: 9000},
		"own money bore it":          {own: 500, share: 300, ends: ledger.Failed, free: 500, wants: 9000},
		"own money bore some":        {own: 100, share: 300, ends: ledger.Failed, free: 100, wants: 9000},
		"part of it had stayed":      {share: 120, ends: ledger.Failed, wants: 9000},
		"the order was opened since": {openedSince: true, share: 1000, ends: ledger.Failed, wants: 9000},
		"it reaches the creditor":    {share: 300, ends: ledger.Success, debt: 300, wants: 8700},
	} {
		t.Run(name, func(t *testing.T) {
			b := newBooks(t)
			if c.own > 0 {
				b.credit(zhang, c.own, 0)
			}
			var order ref.ID
			if !c.openedSince {
				order = b.courtOrder(9000, 30, ledger.TakeLater)
			}
			deposit := b.credit(zhang, 1000, 0)
			if c.openedSince {
				b.Terms.Now = b.Terms.Now.Add(time.Hour)
				order = b.courtOrder(9000, 30, ledger.TakeAndWait)
			}
			payment := b.must(ledger.Payout{ID: b.id(), Account: zhang, Amount: c.share, Source: ledger.Source{Hold: order}})
			b.must(ledger.Reverse{ID: b.id(), Original: deposit.ID, Returned: 1000})
			b.move(payment, ledger.BankSubmitted, c.ends)

			b.has(zhang, c.free, 0, 0, 0)
			account := b.account(zhang)
			require.Equal(t, -c.debt, b.account(shortfall).Book)
			require.Equal(t, c.wants+c.debt, account.Owed)
			hold := account.Hold(order)
			require.Equal(t, []money.Amount{c.wants, 0}, []money.Amount{hold.Wanted, hold.Unfunded})
		})
	}
}
