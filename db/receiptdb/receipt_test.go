package receiptdb_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"bursar/db"
	"bursar/db/booktest"
	"bursar/db/receiptdb"
	"bursar/domain/fault"
	"bursar/domain/ledger"
	"bursar/domain/money"
	"bursar/domain/phrase"
	"bursar/domain/receipt"
)

func TestExpectingPostsNothingAndHappensOnce(t *testing.T) {
	t.Parallel()
	ctx, books := t.Context(), booktest.New(t)
	expect := func(terms receipt.Terms) (receipt.Receipt, error) {
		return db.Write(ctx, books.DB, books.Clerk, func(tx *db.Tx) (receipt.Receipt, error) { return receiptdb.Expect(ctx, tx, terms) })
	}
	terms := receipt.Terms{ID: booktest.NewID(), Account: books.House(ledger.BillProceeds).ID, Amount: 900 * money.Yuan, Payer: "示例银行"}

	first, err := expect(terms)
	require.NoError(t, err)
	require.Equal(t, receipt.Expected, first.State)
	require.False(t, first.Broken)
	require.Zero(t, books.House(ledger.BillProceeds).Book)

	again, err := expect(terms)
	require.NoError(t, err)
	require.Equal(t, first, again)

	terms.Amount++
	_, err = expect(terms)
	require.Equal(t, "idempotency_conflict", fault.Code(err))

	terms.ID, terms.Labour = booktest.NewID(), 1
	_, err = expect(terms)
	require.Equal(t, "invalid_amount", fault.Code(err), "a house account has no labour pay")

	for range 2 {
		books.Do(books.Clerk, func(tx *db.Tx) error { return receiptdb.Cancel(ctx, tx, first.ID, phrase.Literal("withdrawn")) })
	}
	cancelled := booktest.Get(books, func(tx *db.Tx) ([]receipt.Receipt, error) {
		return receiptdb.List(ctx, tx, receiptdb.Filter{State: receipt.Cancelled}, 0, 10)
	})
	require.Len(t, cancelled, 1)
	require.False(t, cancelled[0].Broken)
}
