package prisonerdb_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"bursar/db"
	"bursar/db/admindb"
	"bursar/db/dbtest"
	"bursar/db/ledgerdb"
	"bursar/db/prisonerdb"
	"bursar/domain/ledger"
	"bursar/domain/prisoner"
	"bursar/domain/ref"
	"bursar/domain/settings"
)

func TestItemsPostToTheirCategorysAccount(t *testing.T) {
	r := newBatchRig(t)
	var b prisoner.Batch
	r.Do(r.Clerk, func(tx *db.Tx) (err error) {
		b, err = prisonerdb.UploadBatch(t.Context(), tx, "order", prisonerdb.BatchFile{
			BatchTerms: prisoner.BatchTerms{Kind: prisoner.Charges, Title: "示例"}, Control: prisoner.LineSum{Count: 3, Total: amount("24")},
			Data: []byte("编号,商品名称,类别,数量,单价\n1,饼干,食品,2,4.5\n1,通话,话费,10,0.5\n1,牛奶,食品,1,10\n"),
		})
		return err
	})
	require.NoError(t, r.approve(r.submit(b)))
	require.Equal(t, prisoner.BatchPosted, r.work(b.ID).State)
	require.Equal(t, amount("19"), r.House(ledger.Canteen).Book)
	require.Equal(t, amount("5"), r.House(ledger.Phone).Book)

	items := dbtest.Get(r.Books, func(tx *db.Tx) ([]prisoner.ChargeItem, error) {
		id, err := db.Value[ref.ID](t.Context(), tx, `select id from transactions where category = 'food'`)
		require.NoError(t, err)
		sale, err := ledgerdb.Transaction(t.Context(), tx, id)
		require.NoError(t, err)
		return prisonerdb.ItemsOf(t.Context(), tx, b, sale)
	})
	require.Equal(t, []string{"饼干", "牛奶"}, db.Map(items, func(item prisoner.ChargeItem) string { return item.Name }))
}

func TestASaleKeepsItsAccountWhenItsCategoryMoves(t *testing.T) {
	r := newBatchRig(t)
	var sale ledger.Result
	buy := func(tx *db.Tx) (err error) {
		sale, err = prisonerdb.MakePurchase(t.Context(), tx, prisonerdb.Purchase{Key: "call", Account: "1", Amount: amount("8"), Category: settings.Phone})
		return err
	}
	r.Do(r.Clerk, buy)
	r.Do(r.System, func(tx *db.Tx) error {
		next := tx.Settings
		next.Categories = settings.Categories{{Code: settings.Phone, Name: "电话", House: settings.ToCanteen}}
		return admindb.SaveSettings(t.Context(), tx, next)
	})
	r.Do(r.Clerk, buy)
	require.True(t, sale.Replayed)
	r.Do(r.Clerk, func(tx *db.Tx) error {
		_, err := prisonerdb.MakeRefund(t.Context(), tx, prisonerdb.Refund{Key: "back", Purchase: sale.ID, Amount: amount("3")})
		return err
	})
	require.Equal(t, amount("5"), r.House(ledger.Phone).Book)
	require.Zero(t, r.House(ledger.Canteen).Book)
}
