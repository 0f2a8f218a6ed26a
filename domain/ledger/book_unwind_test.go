package ledger_test

import (
	"math/rand/v2"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"bursar/domain/fault"
	"bursar/domain/ledger"
	"bursar/domain/money"
	"bursar/domain/phrase"
	"bursar/domain/ref"
)

// standing is every balance and every open hold.
func (b *books) standing() (all []any) {
	for id := zhang; id <= shortfall; id++ {
		account := b.account(id)
		all = append(all, account.Balances, account.Owed, account.Spent)
		for _, hold := range account.Holds {
			if hold.IsOpen() {
				all = append(all, hold)
			}
		}
	}
	return all
}

func (b *books) courtOrder(total money.Amount, share int, take ledger.Take) ref.ID {
	b.Terms.Now = b.Terms.Now.Add(time.Second)
	return b.must(ledger.Freeze{
		ID: b.id(), Account: zhang, Amount: total, Take: take, Terms: ledger.HoldTerms{Reason: ledger.HoldJudgment, Priority: 1, SharePercent: share},
	}).ID
}

func (b *books) cash(amount money.Amount) ref.ID {
	return b.must(ledger.Credit{ID: b.id(), Kind: ledger.KindCash, Account: zhang, Amount: amount, Unbanked: true}).ID
}

func TestAPostingAndItsReversalLeaveEverythingAsItWas(t *testing.T) {
	for seed := range uint64(500) {
		random, b := rand.New(rand.NewPCG(seed, 17)), newBooks(t)
		b.Terms.Settings.LabourFirst = seed%2 == 0
		amount := func() money.Amount { return money.Amount(1 + random.IntN(9000)) }
		into := func(of money.Amount) ledger.Into {
			labour := money.Amount(random.Int64N(int64(of) + 1))
			return ledger.Into{Labour: labour, Reserve: labour * money.Amount(random.IntN(2)) / 3}
		}
		for _, house := range []ledger.AccountID{payroll, suspense} {
			b.must(ledger.Credit{ID: b.id(), Kind: ledger.KindReceipt, Account: house, Amount: 1_000_000})
		}
		posting := func() (ledger.Order, ledger.Reverse) {
			id, sum := b.id(), amount()
			undo := ledger.Reverse{ID: b.id(), Original: id}
			switch random.IntN(6) {
			case 0:
				return ledger.Credit{ID: id, Kind: ledger.KindCash, Account: zhang, Amount: sum, Unbanked: true}, undo
			case 1:
				undo.Returned = sum
				return ledger.Credit{ID: id, Kind: ledger.KindDeposit, Account: zhang, Amount: sum, Into: into(sum)}, undo
			case 2:
				undo.Mistaken = true
				return ledger.Credit{ID: id, Kind: ledger.KindReceipt, Account: zhang, Amount: sum, Into: into(sum), Carried: random.IntN(2) == 0}, undo
			case 3:
				return ledger.Transfer{ID: id, Kind: ledger.KindAssignment, From: suspense, To: zhang, Amount: sum}, undo
			case 4:
				return ledger.Transfer{ID: id, Kind: ledger.KindPurchase, From: zhang, To: canteen, Amount: sum, Limited: true}, undo
			}
			return ledger.Transfer{ID: id, Kind: ledger.KindWage, From: payroll, To: zhang, Amount: sum, Into: into(sum)}, undo
		}
		for range random.IntN(10) {
			order, _ := posting()
			switch random.IntN(4) {
			case 0:
				terms := ledger.HoldTerms{Reason: ledger.HoldJudgment, Priority: 1 + random.IntN(3), SharePercent: random.IntN(101), Floor: amount() / 4}
				order = ledger.Freeze{ID: b.id(), Account: zhang, Amount: amount(), Terms: terms, Take: ledger.Take(random.IntN(4))}
			case 1:
				order = ledger.Debit{ID: b.id(), Kind: ledger.KindBankDebit, Account: zhang, Amount: amount(), Owe: true}
			}
			_, err := b.Apply(order)
			_, refused := fault.As(err)
			require.True(t, err == nil || refused, "seed %d: %v", seed, err)
		}

		before := b.standing()
		order, undo := posting()
		if _, err := b.Apply(order); fault.Code(err) == "insufficient_funds" {
			continue
		}
		b.must(undo)
		require.Equal(t, before, b.standing(), "seed %d: %+v", seed, order)
	}
}

func TestOnlyWhatHasReallyLeftBecomesADebt(t *testing.T) {
	b := newBooks(t)
	b.cash(200)
	order := b.courtOrder(9000, 50, ledger.TakeLater)
	mistyped := b.cash(5000)
	b.move(b.must(ledger.Payout{ID: b.id(), Account: zhang, Amount: 1000, Source: ledger.Source{Hold: order}}), ledger.BankSubmitted, ledger.Success)

	reversal := b.must(ledger.Reverse{ID: b.id(), Original: mistyped})
	require.EqualValues(t, 800, reversal.Debt(), "the creditor has 1000, and he had 200")
	account := b.account(zhang)
	require.Equal(t, []money.Amount{0, 0, 8000}, []money.Amount{account.Book, account.Hold(order).Held(), account.Hold(order).Wanted})
}

func TestAHoldOpenedSinceGivesUpMoneyThatNeverExisted(t *testing.T) {
	b := newBooks(t)
	b.cash(200)
	mistyped := b.cash(5000)
	order := b.courtOrder(3000, 50, ledger.TakeAndWait)

	require.Zero(t, b.must(ledger.Reverse{ID: b.id(), Original: mistyped}).Debt())
	account := b.account(zhang)
	require.Equal(t, []money.Amount{200, 2800}, []money.Amount{account.Hold(order).Held(), account.Hold(order).Wanted})
}

func TestAFailedPaymentOfAnEndedOrderGoesToThePrisoner(t *testing.T) {
	b := newBooks(t)
	b.cash(500)
	order := b.courtOrder(3000, 50, ledger.TakeAndWait)
	payment := b.must(ledger.Payout{ID: b.id(), Account: zhang, Amount: 300, Source: ledger.Source{Hold: order}})
	b.must(ledger.Release{ID: b.id(), Account: zhang, Hold: order, Waive: true, Final: true})
	b.must(payment.Move(ledger.Failed, phrase.Message{}))
	require.Equal(t, ledger.Balances{Personal: 500, Book: 500}, b.account(zhang).Balances)
}

func TestAClosedAccountTakesOnlyWhatPaysItsDebt(t *testing.T) {
	b := newBooks(t)
	b.must(ledger.Debit{ID: b.id(), Kind: ledger.KindBankDebit, Account: zhang, Amount: 400, Owe: true})
	b.must(ledger.Amend{Account: zhang, Status: ledger.Closed})
	b.refuses("account_closed", ledger.Credit{ID: b.id(), Kind: ledger.KindCash, Account: zhang, Amount: 401})
	b.cash(400)
	require.Zero(t, b.account(zhang).Owed)
	require.Zero(t, b.account(shortfall).Book)
}
