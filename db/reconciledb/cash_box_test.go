package reconciledb_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bursar/db"
	"bursar/db/daydb"
	"bursar/db/dbtest"
	"bursar/db/ledgerdb"
	"bursar/db/prisonerdb"
	"bursar/domain/day"
	"bursar/domain/discrepancy"
	"bursar/domain/fault"
	"bursar/domain/ledger"
	"bursar/domain/match"
	"bursar/domain/money"
	"bursar/domain/prisoner"
	"bursar/domain/reconcile"
	"bursar/domain/review"
)

func (w *world) count(amount string) {
	w.Do(w.Clerk, func(tx *db.Tx) error {
		_, err := prisonerdb.CountCash(w.tb.Context(), tx, w.Bank.ID, yuan(amount))
		return err
	})
}

func (w *world) drawFloat(amount string) {
	w.book("-"+amount, nobody, "提取备用金")
	w.statement()
	w.match(match.Request{Shares: []match.Share{{House: ledger.CashBox}}}, len(w.rows)-1)
}

func TestTheCashBoxIsFilledFromTheBankAndFollowsItsCounts(t *testing.T) {
	t.Parallel()
	w := pooled(t)
	bookCount := reconcile.Choice{Remedy: reconcile.BookCount, House: ledger.Shortfall}

	// The float is counted before its line is booked, and must not come in twice.
	w.count("300")
	assert.Equal(t, "300.00", w.only(discrepancy.CashMiscount).Amount.String())
	w.drawFloat("300")
	_, err := w.ask(w.only(discrepancy.CashMiscount), bookCount)
	assert.Equal(t, "stale", fault.Code(err))
	w.count("300")
	w.clean()

	w.count("280")
	w.count("290")
	short := w.only(discrepancy.CashMiscount)
	assert.Equal(t, "-10.00", short.Amount.String())
	assert.Zero(t, w.statement().Difference)
	_, err = w.ask(short, reconcile.Choice{Remedy: reconcile.Accept})
	assert.Equal(t, "no_such_remedy", fault.Code(err))
	w.remedy(short, bookCount)
	w.clean()

	w.count("290.50")
	w.remedy(w.only(discrepancy.CashMiscount), bookCount)
	assert.Equal(t, "-9.50", w.House(ledger.Shortfall).Book.String())
	debt := dbtest.Get(w.Books, func(tx *db.Tx) (money.Amount, error) { return ledgerdb.DebtToPool(t.Context(), tx) })
	assert.Equal(t, "9.50", debt.String(), "the cash in the box is no debt")

	// Neither an undo nor a paying-in takes out more than is there.
	_, err = w.askMatch(match.Request{Undo: true}, 0)
	assert.Equal(t, "cash_short", fault.Code(err))
	w.book("90.50", nobody, "备用金缴回")
	w.statement()
	w.match(match.Request{Shares: []match.Share{{House: ledger.CashBox}}}, 1)
	w.clean()

	w.takeCash("80")
	period := day.Period{From: w.today(), To: w.today()}
	book := dbtest.Get(w.Books, func(tx *db.Tx) (day.CashBook, error) { return daydb.CashBook(t.Context(), tx, period) })
	assert.ElementsMatch(t, []string{"float 300.00", "adjustment -10.00", "adjustment 0.50", "banking -90.50", "cash 80.00"},
		db.Map(book.Lines, func(l day.CashLine) string { return string(l.Kind) + " " + l.Amount.String() }))
	assert.Equal(t, day.CashHeld{Drawers: yuan("80"), Box: yuan("200")}, book.Closing)
	assert.Len(t, book.Counts, 5)
	trial := dbtest.Get(w.Books, func(tx *db.Tx) (ledger.TrialBalance, error) { return daydb.TrialBalance(t.Context(), tx, period) })
	assert.Empty(t, trial.Faults())
	assert.Equal(t, ledger.TrialRow{Head: ledger.CashHead, Debit: yuan("380.50"), Credit: yuan("100.50"), Closing: book.Lines[4].Balance}, trial[0])
}

func TestACountIsNotBookedOnceAnotherHasTakenItsPlace(t *testing.T) {
	t.Parallel()
	w := pooled(t)
	w.drawFloat("300")
	for _, again := range []string{"290", "300"} {
		w.count("280")
		asked, err := w.ask(w.only(discrepancy.CashMiscount), reconcile.Choice{Remedy: reconcile.BookCount, House: ledger.Shortfall})
		require.NoError(t, err)
		w.count(again)
		require.Error(t, w.approve(asked.ID))
		assert.Equal(t, "-300.00", w.House(ledger.CashBox).Book.String())
	}
}

func (w *world) releaseInCash(number, amount string) prisoner.Settlement {
	id := w.Account(number).ID
	release, err := db.Write(w.tb.Context(), w.DB, w.Clerk, func(tx *db.Tx) (review.Review, error) {
		return prisonerdb.RequestSettlement(w.tb.Context(), tx, "release", prisoner.SettlementTerms{
			Account: id, Kind: prisoner.Release, Day: tx.Day, Reference: "示例释字第1号", Cash: yuan(amount),
		})
	})
	require.NoError(w.tb, err)
	require.NoError(w.tb, w.approve(release.ID))
	return dbtest.Get(w.Books, func(tx *db.Tx) ([]prisoner.Settlement, error) { return prisonerdb.Settlements(w.tb.Context(), tx, id) })[0]
}

func TestAShortCountIsBookedOnlyOnceEachHandoverIsAnsweredFor(t *testing.T) {
	t.Parallel()
	w := pooled(t)
	w.drawFloat("800")
	choice := reconcile.Choice{Remedy: reconcile.BookCount, House: ledger.Shortfall}
	ask := func() (review.Review, error) { return w.ask(w.only(discrepancy.CashMiscount), choice) }
	w.count("300")
	early, err := ask()
	require.NoError(t, err)
	done := w.releaseInCash(zhang, "500")
	require.Equal(t, "cash_outstanding", fault.Code(w.approve(early.ID)), "approval checks again")

	w.count("800")
	w.Do(w.Clerk, func(tx *db.Tx) error { return prisonerdb.HandOverCash(t.Context(), tx, done.Account, true) })
	w.count("300")
	w.clean()

	// A handover that was undone is outstanding again, whatever the size of the shortfall.
	w.MustPost(ledger.Reverse{ID: dbtest.NewID(), Original: done.Handover})
	w.count("790")
	_, err = ask()
	require.Equal(t, "cash_outstanding", fault.Code(err))
	choice.NotHanded = append(choice.NotHanded, done.ID)
	asked, err := ask()
	require.NoError(t, err)
	assert.Contains(t, asked.Warnings[0].String(), "has not had 500.00")
	require.NoError(t, w.approve(asked.ID))
	assert.Equal(t, "-790.00", w.House(ledger.CashBox).Book.String())
}
