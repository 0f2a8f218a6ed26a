package daydb_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"bursar/db"
	"bursar/db/daydb"
	"bursar/db/dbtest"
	"bursar/domain/day"
	"bursar/domain/ledger"
	"bursar/domain/money"
)

func TestABalanceFromEarlierBooksIsNoIncome(t *testing.T) {
	t.Parallel()
	prisoner := dbtest.Prisoner("1", "100", "50")
	prisoner.Frozen = 20 * money.Yuan
	books := dbtest.NewBooks(t, prisoner)
	date := books.MustPost(ledger.Credit{ID: dbtest.NewID(), Kind: ledger.KindDeposit, Account: books.Account("1").ID, Amount: 7 * money.Yuan}).Day
	period := day.Period{From: date - 30, To: date}

	statement := dbtest.Get(books, func(tx *db.Tx) (day.Statement, error) { return daydb.AccountStatement(t.Context(), tx, "1", period) })
	require.Equal(t, ledger.Balances{Personal: 100 * money.Yuan, Labour: 50 * money.Yuan, Frozen: 20 * money.Yuan, Book: 170 * money.Yuan}, statement.Opening)
	require.Len(t, statement.Lines, 1)
	require.Equal(t, 177*money.Yuan, statement.Lines[0].Balance)

	row := dbtest.Get(books, func(tx *db.Tx) ([]day.WingSheet, error) { return daydb.WingSheets(t.Context(), tx, "", period) })[0].Rows[0]
	require.Equal(t, []money.Amount{170 * money.Yuan, 7 * money.Yuan, 177 * money.Yuan}, []money.Amount{row.Opening.Book, row.In, row.Closing.Book})
}
