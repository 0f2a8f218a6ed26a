package ledgerdb_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"bursar/db"
	"bursar/db/admindb"
	"bursar/db/dbtest"
	"bursar/db/evidencedb"
	"bursar/db/ledgerdb"
	"bursar/db/prisonerdb"
	"bursar/domain/fault"
	"bursar/domain/ledger"
	"bursar/domain/money"
	"bursar/domain/phrase"
	"bursar/domain/settings"
)

const yuan = money.Yuan

func buy(t *testing.T, books *dbtest.Books, database *db.DB, key, number string, amount money.Amount) (ledger.Result, error) {
	t.Helper()
	return db.Write(t.Context(), database, books.Clerk, func(tx *db.Tx) (ledger.Result, error) {
		return prisonerdb.MakePurchase(t.Context(), tx, prisonerdb.Purchase{Key: key, Account: number, Amount: amount})
	})
}

func deposit(books *dbtest.Books, number string, amount money.Amount) ledger.Transaction {
	return books.MustPost(ledger.Credit{ID: dbtest.NewID(), Kind: ledger.KindDeposit, Account: books.Account(number).ID, Amount: amount})
}

func TestPayoutsNotYetSentCannotOverdraw(t *testing.T) {
	t.Parallel()
	books := dbtest.NewBooks(t, dbtest.Prisoner("1", "3000", "2000"))
	id := books.Account("1").ID

	codes := dbtest.Together(t, 6, func(int) error {
		_, err := books.Post(ledger.Payout{ID: dbtest.NewID(), Account: id, Amount: 1000 * yuan})
		return err
	})
	require.Equal(t, map[string]int{"": 5, "insufficient_funds": 1}, codes)
	require.Equal(t, ledger.Balances{InTransit: 5000 * yuan}, books.Account("1").Balances)
}

func TestAPurchaseIsReversedOnce(t *testing.T) {
	t.Parallel()
	books := dbtest.NewBooks(t, dbtest.Prisoner("1", "50", "450"))
	bought, err := buy(t, books, books.DB, "k", "1", 80*yuan)
	require.NoError(t, err)
	reverse := func(int) error {
		_, err := books.Post(ledger.Reverse{ID: dbtest.NewID(), Original: bought.ID})
		return err
	}

	require.Equal(t, map[string]int{"": 1, "already_reversed": 1}, dbtest.Together(t, 2, reverse))
	require.Equal(t, "already_reversed", fault.Code(reverse(0)))
	require.Equal(t, ledger.Balances{Personal: 50 * yuan, Labour: 450 * yuan, Book: 500 * yuan}, books.Account("1").Balances)
	require.Equal(t, ledger.Reversed, books.Transaction(bought.ID).State)
}

func TestFiftyAccountsPayAtOnce(t *testing.T) {
	t.Parallel()
	var accounts []ledgerdb.NewAccount
	for i := range 50 {
		accounts = append(accounts, dbtest.Prisoner(fmt.Sprint(i), "10", "0"))
	}
	books := dbtest.NewBooks(t, accounts...)

	codes := dbtest.Together(t, 50, func(i int) error {
		_, err := buy(t, books, books.DB, fmt.Sprint(i), fmt.Sprint(i), 10*yuan)
		return err
	})
	require.Equal(t, map[string]int{"": 50}, codes)
	require.Equal(t, 500*yuan, books.House(ledger.Canteen).Book)
}

func TestARefusalUsesUpNoKey(t *testing.T) {
	t.Parallel()
	books := dbtest.NewBooks(t, dbtest.Prisoner("1", "50", "0"))
	_, err := buy(t, books, books.DB, "k", "1", 80*yuan)
	require.Equal(t, "insufficient_funds", fault.Code(err))

	deposit(books, "1", 100*yuan)
	first, err := buy(t, books, books.DB, "k", "1", 80*yuan)
	require.NoError(t, err)
	require.False(t, first.Replayed)

	again, err := buy(t, books, books.DB, "k", "1", 80*yuan)
	require.NoError(t, err, "a replay does not depend on the funds that are left")
	require.True(t, again.Replayed)
	require.Equal(t, first.ID, again.ID)
	require.Equal(t, 70*yuan, books.Account("1").Book)
}

func TestOneKeyServesOneRequestEvenAcrossBankAccounts(t *testing.T) {
	t.Parallel()
	books := dbtest.NewBooks(t)
	for i := range 8 {
		books.AddBank(ledger.BankAccount{Number: fmt.Sprint("B", i), Kind: ledger.Dedicated}, dbtest.Prisoner(fmt.Sprint(i), "10", "0"))
	}
	codes := dbtest.Together(t, 8, func(i int) error {
		_, err := buy(t, books, books.DB, "k", fmt.Sprint(i), yuan)
		return err
	})
	require.Equal(t, map[string]int{"": 1, "idempotency_conflict": 7}, codes)
}

func TestTheMonthTurnsInTheInstallationsZone(t *testing.T) {
	t.Parallel()
	books := dbtest.NewBooks(t, dbtest.Prisoner("1", "2000", "0"))
	books.Set(func(s *settings.Settings) { s.MonthlyLimit = new(500 * yuan) })
	february := books.DB.At(time.Date(2027, 2, 28, 15, 30, 0, 0, time.UTC))
	march := books.DB.At(time.Date(2027, 2, 28, 16, 30, 0, 0, time.UTC)) // 00:30 in Shanghai

	_, err := buy(t, books, february, "a", "1", 500*yuan)
	require.NoError(t, err)
	_, err = buy(t, books, february, "b", "1", 1)
	require.Equal(t, "over_limit", fault.Code(err))

	bought, err := buy(t, books, march, "c", "1", 500*yuan)
	require.NoError(t, err)
	require.Equal(t, "2027-03-01", bought.Day.String())
	_, err = buy(t, books, march, "d", "1", 1)
	require.Equal(t, "over_limit", fault.Code(err))
}

func TestABatchPostsWholeOrNotAtAll(t *testing.T) {
	t.Parallel()
	books := dbtest.NewBooks(t, dbtest.Prisoner("1", "10", "0"))
	order := func(amount money.Amount) ledger.Order {
		return ledger.Payout{ID: dbtest.NewID(), Account: books.Account("1").ID, Amount: amount}
	}
	orders := []ledger.Order{order(6 * yuan), order(6 * yuan), order(4 * yuan)}

	books.Do(books.Clerk, func(tx *db.Tx) error {
		_, err := ledgerdb.Post(t.Context(), tx, orders...)
		require.Equal(t, "insufficient_funds", fault.Code(err))
		return nil
	})
	require.Equal(t, 10*yuan, books.Account("1").Book)

	books.Do(books.Clerk, func(tx *db.Tx) error {
		outcomes, err := ledgerdb.PostEach(t.Context(), tx, orders...)
		require.Equal(t, []bool{false, true, false}, db.Map(outcomes, func(o ledgerdb.Outcome) bool { return o.Refusal != nil }))
		return err
	})
	require.Equal(t, 10*yuan, books.Account("1").InTransit)
}

func TestAnotherInstitutionsAccountDoesNotExist(t *testing.T) {
	t.Parallel()
	books := dbtest.NewBooks(t)
	other := books.Another("P02", "2000000001", dbtest.Prisoner("1", "10", "0"))

	_, err := books.Post(ledger.Payout{ID: dbtest.NewID(), Account: other.Account("1").ID, Amount: yuan})
	require.Equal(t, "unknown_account", fault.Code(err))
}

func TestEachStepIsOnTheTimeline(t *testing.T) {
	t.Parallel()
	books := dbtest.NewBooks(t, dbtest.Prisoner("1", "10", "0"))
	payout := books.MustPost(ledger.Payout{ID: dbtest.NewID(), Account: books.Account("1").ID, Amount: yuan})
	books.MustPost(payout.Move(ledger.Failed, phrase.Literal("wrong payee")))

	events := dbtest.Get(books, func(tx *db.Tx) ([]evidencedb.Event, error) {
		return evidencedb.Timeline(t.Context(), tx, ledgerdb.AboutTransaction(payout.ID))
	})
	require.Equal(t, []string{"staff:clerk Set aside", "staff:clerk Failed: wrong payee"},
		db.Map(events, func(e evidencedb.Event) string { return e.Actor + " " + e.Message.String() }))
}

func TestAHoldLapsesAfterItsLastDay(t *testing.T) {
	t.Parallel()
	books := dbtest.NewBooks(t, dbtest.Prisoner("1", "10", "20"))
	books.Set(func(s *settings.Settings) { s.HoldDays = 2 })
	start := time.Now()
	require.NoError(t, books.DB.At(start).Write(t.Context(), books.Clerk, func(tx *db.Tx) error {
		_, err := ledgerdb.Freeze(t.Context(), tx, ledger.Freeze{
			ID: dbtest.NewID(), Account: books.Account("1").ID, Amount: 25 * yuan, Terms: ledger.HoldTerms{Reason: ledger.HoldCourt},
		})
		return err
	}))
	sweep := func(days int) int {
		released, err := db.Write(t.Context(), books.DB.At(start.AddDate(0, 0, days)), books.System, func(tx *db.Tx) (int, error) {
			return ledgerdb.ReleaseLapsed(t.Context(), tx)
		})
		require.NoError(t, err)
		return released
	}
	setBehind := func(behind bool) {
		require.NoError(t, books.DB.Write(t.Context(), books.System, func(tx *db.Tx) error { return admindb.SetBehind(t.Context(), tx, behind) }))
	}

	setBehind(true)
	require.Zero(t, sweep(3), "the books may have lost its extension")
	setBehind(false)
	require.Equal(t, []int{0, 1, 0}, []int{sweep(2), sweep(3), sweep(3)})
	require.Equal(t, ledger.Balances{Personal: 10 * yuan, Labour: 20 * yuan, Book: 30 * yuan}, books.Account("1").Balances)
}
