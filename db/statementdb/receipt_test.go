package statementdb_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"bursar/db"
	"bursar/db/dbtest"
	"bursar/db/statementdb"
	"bursar/domain/fault"
	"bursar/domain/ledger"
	"bursar/domain/money"
	"bursar/domain/phrase"
)

func TestExpectingPostsNothingAndHappensOnce(t *testing.T) {
	t.Parallel()
	ctx, books := t.Context(), dbtest.NewBooks(t)
	expect := func(terms ledger.ReceiptTerms) (ledger.Receipt, error) {
		return db.Write(ctx, books.DB, books.Clerk, func(tx *db.Tx) (ledger.Receipt, error) { return statementdb.ExpectReceipt(ctx, tx, terms) })
	}
	terms := ledger.ReceiptTerms{ID: dbtest.NewID(), Account: books.House(ledger.BillProceeds).ID, Amount: 900 * money.Yuan, Payer: "示例银行"}

	first, err := expect(terms)
	require.NoError(t, err)
	require.Equal(t, ledger.ReceiptExpected, first.State)
	require.False(t, first.Broken)
	require.Zero(t, books.House(ledger.BillProceeds).Book)

	again, err := expect(terms)
	require.NoError(t, err)
	require.Equal(t, first, again)

	terms.Amount++
	_, err = expect(terms)
	require.Equal(t, "idempotency_conflict", fault.Code(err))

	terms.ID, terms.Labour = dbtest.NewID(), 1
	_, err = expect(terms)
	require.Equal(t, "invalid_amount", fault.Code(err), "a house account has no labour pay")

	for range 2 {
		books.Do(books.Clerk, func(tx *db.Tx) error {
			return statementdb.CancelReceipt(ctx, tx, first.ID, phrase.Literal("withdrawn"))
		})
	}
	cancelled := dbtest.Get(books, func(tx *db.Tx) ([]ledger.Receipt, error) {
		return statementdb.Receipts(ctx, tx, statementdb.ReceiptFilter{State: ledger.ReceiptCancelled}, 0, 10)
	})
	require.Len(t, cancelled, 1)
	require.False(t, cancelled[0].Broken)
}
