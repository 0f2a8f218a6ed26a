package ledgerdb_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"

	"bursar/db"
	"bursar/db/dbtest"
	"bursar/db/ledgerdb"
	"bursar/db/reviewdb"
	"bursar/domain/ledger"
	"bursar/domain/money"
	"bursar/domain/phrase"
	"bursar/domain/review"
)

func TestAReversedWageGivesBackTheCourtsShareAndReopensTheDebt(t *testing.T) {
	t.Parallel()
	books := dbtest.NewBooks(t, dbtest.Prisoner("1", "0", "0"))
	prisoner, payroll := books.Account("1").ID, books.House(ledger.Payroll).ID
	books.MustPost(ledger.Credit{ID: dbtest.NewID(), Kind: ledger.KindReceipt, Account: payroll, Amount: 1000 * money.Yuan})
	books.MustPost(ledger.Debit{ID: dbtest.NewID(), Kind: ledger.KindBankDebit, Account: prisoner, Amount: 50 * money.Yuan, Owe: true})
	books.MustPost(ledger.Freeze{
		ID: dbtest.NewID(), Account: prisoner, Amount: 3000 * money.Yuan, Take: ledger.TakeLater,
		Terms: ledger.HoldTerms{Reason: ledger.HoldJudgment, Reference: "执21", Priority: 1, SharePercent: 30},
	})
	standing := func() []any {
		account := dbtest.Get(books, func(tx *db.Tx) (ledger.Account, error) {
			return ledgerdb.WithHolds(t.Context(), tx, books.Account("1"))
		})
		return []any{account.Balances, account.Holds, books.House(ledger.Shortfall).Balances}
	}
	before := standing()

	for range 2 {
		wage := books.MustPost(ledger.Transfer{
			ID: dbtest.NewID(), Kind: ledger.KindWage, From: payroll, To: prisoner, Amount: 400 * money.Yuan, Into: ledger.Into{Labour: 400 * money.Yuan},
		})
		require.Equal(t, 120*money.Yuan, books.Account("1").Frozen)
		books.Do(books.Supervisor, func(tx *db.Tx) error {
			reversal := ledgerdb.Reversal{Transaction: wage.ID, Reason: "the wrong month"}
			shown, err := ledgerdb.DescribeReversal(t.Context(), tx, reversal)
			require.NoError(t, err)
			require.Contains(t, fmt.Sprint(shown.Facts), "执21: holds 0.00, and wants 3,000.00 more")
			_, err = ledgerdb.Reverse(t.Context(), tx, reversal)
			return err
		})
		require.Equal(t, before, standing())
	}
}

func TestTheDebtOfAPrisonerWhoHasLeftIsToldOfAndWrittenOff(t *testing.T) {
	t.Parallel()
	books := dbtest.NewBooks(t, dbtest.Prisoner("1", "0", "0"))
	prisoner := books.Account("1").ID
	cash := books.MustPost(ledger.Credit{ID: dbtest.NewID(), Kind: ledger.KindCash, Account: prisoner, Amount: 70 * money.Yuan, Unbanked: true})
	books.MustPost(ledger.Debit{ID: dbtest.NewID(), Kind: ledger.KindBankDebit, Account: prisoner, Amount: 70 * money.Yuan})
	books.MustPost(ledger.Amend{Account: prisoner, Status: ledger.Closed})
	approve := func(request func(*db.Tx) (review.Review, error)) review.Review {
		asked, err := db.Write(t.Context(), books.DB, books.Clerk, request)
		require.NoError(t, err)
		books.Do(books.Supervisor, func(tx *db.Tx) error {
			_, err := reviewdb.Desk{ledgerdb.ReversalReview.Handler(), ledgerdb.WriteOffReview.Handler()}.Approve(t.Context(), tx, asked.ID, "")
			return err
		})
		return asked
	}

	asked := approve(func(tx *db.Tx) (review.Review, error) {
		return ledgerdb.RequestReversal(t.Context(), tx, "reverse", ledgerdb.Reversal{Transaction: cash.ID, Reason: "mistyped"})
	})
	require.Contains(t, asked.Warnings[0].String(), "has left")
	owing := dbtest.Get(books, func(tx *db.Tx) (ledger.Account, error) {
		return ledgerdb.WithHolds(t.Context(), tx, books.Account("1"))
	})
	approve(func(tx *db.Tx) (review.Review, error) {
		return ledgerdb.RequestWriteOff(t.Context(), tx, "write off", ledgerdb.WriteOff{Account: prisoner, Debt: owing.Holds[0].ID, Reason: "untraceable"})
	})
	require.Zero(t, books.Account("1").Owed)
	require.Equal(t, -70*money.Yuan, books.House(ledger.Shortfall).Book)
}

func TestAFailedPaymentOfAReturnedDepositsSharePaysItsDebt(t *testing.T) {
	t.Parallel()
	books := dbtest.NewBooks(t, dbtest.Prisoner("1", "0", "0"))
	prisoner := books.Account("1").ID
	deposit := books.MustPost(ledger.Credit{ID: dbtest.NewID(), Kind: ledger.KindDeposit, Account: prisoner, Amount: 1000 * money.Yuan})
	// The order has all that it wants, so its hold closes as it pays.
	order := books.MustPost(ledger.Freeze{
		ID: dbtest.NewID(), Account: prisoner, Amount: 300 * money.Yuan, Terms: ledger.HoldTerms{Reason: ledger.HoldJudgment, Reference: "执21"},
	})
	payment := books.MustPost(ledger.Payout{ID: dbtest.NewID(), Account: prisoner, Amount: 300 * money.Yuan, Source: ledger.Source{Hold: order.ID}})
	books.MustPost(ledger.Reverse{ID: dbtest.NewID(), Original: deposit.ID, Returned: deposit.Amount})
	require.Equal(t, -300*money.Yuan, books.House(ledger.Shortfall).Book)
	require.Empty(t, books.Faults())

	books.MustPost(payment.Move(ledger.Failed, phrase.Literal("账号有误")))
	require.Zero(t, books.House(ledger.Shortfall).Book)
	require.Zero(t, books.Account("1").Balances)
	require.Equal(t, 300*money.Yuan, books.Account("1").Owed)
	require.Empty(t, books.Faults())
}
