package batchdb_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"bursar/db"
	"bursar/db/batchdb"
	"bursar/db/booktest"
	"bursar/db/ledgerdb"
	"bursar/db/purchasedb"
	"bursar/db/settingsdb"
	"bursar/domain/batch"
	"bursar/domain/ledger"
	"bursar/domain/ref"
	"bursar/domain/spending"
)

func TestItemsPostToTheirCategorysAccount(t *testing.T) {
	o := setup(t)
	var b batch.Batch
	o.Do(o.Clerk, func(tx *db.Tx) (err error) {
		b, err = batchdb.Upload(t.Context(), tx, "order", batchdb.File{
			Terms: batch.Terms{Kind: batch.Charges, Title: "示例"}, Control: batch.Sum{Count: 3, Total: amount("24")},
			Data: []byte("编号,商品名称,类别,数量,单价\n1,饼干,食品,2,4.5\n1,通话,话费,10,0.5\n1,牛奶,食品,1,10\n"),
		})
		return err
	})
	require.NoError(t, o.approve(o.submit(b)))
	require.Equal(t, batch.Posted, o.work(b.ID).State)
	require.Equal(t, amount("19"), o.House(ledger.Canteen).Book)
	require.Equal(t, amount("5"), o.House(ledger.Phone).Book)

	items := booktest.Get(o.Books, func(tx *db.Tx) ([]batch.Item, error) {
		id, err := db.Value[ref.ID](t.Context(), tx, `select id from transactions where category = 'food'`)
		require.NoError(t, err)
		sale, err := ledgerdb.Transaction(t.Context(), tx, id)
		require.NoError(t, err)
		return batchdb.ItemsOf(t.Context(), tx, b, sale)
	})
	require.Equal(t, []string{"饼干", "牛奶"}, db.Map(items, func(item batch.Item) string { return item.Name }))
}

func TestASaleKeepsItsAccountWhenItsCategoryMoves(t *testing.T) {
	o := setup(t)
	var sale ledger.Result
	buy := func(tx *db.Tx) (err error) {
		sale, err = purchasedb.MakePurchase(t.Context(), tx, purchasedb.Purchase{Key: "call", Account: "1", Amount: amount("8"), Category: spending.Phone})
		return err
	}
	o.Do(o.Clerk, buy)
	o.Do(o.System, func(tx *db.Tx) error {
		next := tx.Settings
		next.Categories = spending.Categories{{Code: spending.Phone, Name: "电话", House: spending.ToCanteen}}
		return settingsdb.Save(t.Context(), tx, next)
	})
	o.Do(o.Clerk, buy)
	require.True(t, sale.Replayed)
	o.Do(o.Clerk, func(tx *db.Tx) error {
		_, err := purchasedb.MakeRefund(t.Context(), tx, purchasedb.Refund{Key: "back", Purchase: sale.ID, Amount: amount("3")})
		return err
	})
	require.Equal(t, amount("5"), o.House(ledger.Phone).Book)
	require.Zero(t, o.House(ledger.Canteen).Book)
}
