package paperdb_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"bursar/db"
	"bursar/db/booktest"
	"bursar/db/paperdb"
	"bursar/domain/ledger"
	"bursar/domain/money"
	"bursar/domain/paper"
)

func TestABalanceFromEarlierBooksIsNoIncome(t *testing.T) {
	t.Parallel()
	prisoner := booktest.Prisoner("1", "100", "50")
	prisoner.Frozen = 20 * money.Yuan
	books := booktest.New(t, prisoner)
	day := books.MustPost(ledger.Credit{ID: booktest.NewID(), Kind: ledger.KindDeposit, Account: books.Account("1").ID, Amount: 7 * money.Yuan}).Day
	period := paper.Period{From: day - 30, To: day}

	statement := booktest.Get(books, func(tx *db.Tx) (paper.Statement, error) { return paperdb.Statement(t.Context(), tx, "1", period) })
	require.Equal(t, ledger.Balances{Personal: 100 * money.Yuan, Labour: 50 * money.Yuan, Frozen: 20 * money.Yuan, Book: 170 * money.Yuan}, statement.Opening)
	require.Len(t, statement.Lines, 1)
	require.Equal(t, 177*money.Yuan, statement.Lines[0].Balance)

	row := booktest.Get(books, func(tx *db.Tx) ([]paper.Wing, error) { return paperdb.Wings(t.Context(), tx, "", period) })[0].Rows[0]
	require.Equal(t, []money.Amount{170 * money.Yuan, 7 * money.Yuan, 177 * money.Yuan}, []money.Amount{row.Opening.Book, row.In, row.Closing.Book})
}
