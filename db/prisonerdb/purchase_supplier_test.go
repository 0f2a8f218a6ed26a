package prisonerdb_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"

	"bursar/db"
	"bursar/db/dbtest"
	"bursar/db/payoutdb"
	"bursar/db/prisonerdb"
	"bursar/db/reviewdb"
	"bursar/domain/calendar"
	"bursar/domain/fault"
	"bursar/domain/ledger"
	"bursar/domain/money"
	"bursar/domain/payout"
	"bursar/domain/prisoner"
	"bursar/domain/settings"
)

func TestASuppliersPeriodIsPaidAgainOnlyIfAReviewerAcceptsIt(t *testing.T) {
	t.Parallel()
	ctx, books := t.Context(), dbtest.NewBooks(t, dbtest.Prisoner("1", "1000", "0"))
	books.Set(func(s *settings.Settings) { s.ReviewOver = 500 * money.Yuan })
	books.Do(books.System, func(tx *db.Tx) error {
		_, err := payoutdb.SaveChannel(ctx, tx, payout.Channel{Code: "farm", Kind: payout.ByFarm, Settings: payout.DefaultSettings(payout.ByFarm)})
		return err
	})
	house, day := books.House(ledger.Canteen).ID, calendar.MustParse("2026-03-01")
	books.MustPost(ledger.Transfer{ID: dbtest.NewID(), Kind: ledger.KindPurchase, From: books.Account("1").ID, To: house, Amount: 900 * money.Yuan})
	pay := func(key string, order prisoner.SupplierOrder) (payout.Payout, error) {
		return db.Write(ctx, books.DB, books.Clerk, func(tx *db.Tx) (payout.Payout, error) { return prisonerdb.PaySupplier(ctx, tx, key, order) })
	}
	first := prisoner.SupplierOrder{
		SupplierPeriod: prisoner.SupplierPeriod{Canteen: house, From: day, Through: day + 9}, Amount: 60 * money.Yuan,
		Payee: payout.Payee{Bank: "SCB", Account: "88000001", Name: "示例食品"},
	}
	codes := dbtest.Together(t, 4, func(i int) error { _, err := pay(fmt.Sprint("at once", i), first); return err })
	require.Equal(t, map[string]int{"": 1, "period_paid": 3}, codes)

	namesake, next, second := first, first, first
	namesake.Payee.Account = "88000002"
	next.From, next.Through = day+10, day+19
	for i, order := range []prisoner.SupplierOrder{namesake, next, next} { // the last is a replay
		made, err := pay(fmt.Sprint("other", min(i, 1)), order)
		require.NoError(t, err)
		require.True(t, made.Approved)
	}

	second.Amount, second.Payee.Name, second.Payee.Account = 61*money.Yuan, "示例食品有限公司", "8800 0001"
	_, err := pay("second", second)
	require.Equal(t, "period_paid", fault.Code(err))
	second.Again = "补开发票"
	made, err := pay("second", second)
	require.NoError(t, err)
	require.False(t, made.Approved)
	books.Do(books.Supervisor, func(tx *db.Tx) error {
		asked, err := db.Only(reviewdb.Of(ctx, tx, payoutdb.About(made.ID)))
		require.NoError(t, err)
		require.Contains(t, asked.Warnings[0].String(), "of 60.00, as 示例食品, for 2026-03-01 to 2026-03-10")
		_, err = reviewdb.Desk{payoutdb.Review.Handler()}.Approve(ctx, tx, asked.ID, "")
		return err
	})
	require.Positive(t, dbtest.Get(books, func(tx *db.Tx) (int, error) {
		return db.Value[int](ctx, tx, `select count(*) from audit_records where action = 'payout.duplicate_accepted'`)
	}))
}
