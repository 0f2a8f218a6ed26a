package demo

import (
	"context"
	"fmt"

	"bursar/db"
	"bursar/db/ledgerdb"
	"bursar/db/prisonerdb"
	"bursar/domain/access"
	"bursar/domain/ledger"
	"bursar/domain/money"
	"bursar/domain/payout"
	"bursar/domain/prisoner"
	"bursar/domain/ref"
	"bursar/domain/settings"
)

// purchases has each prisoner shop once a week, a wing a day, well within the monthly limit.
func purchases(p *Prison) {
	const week, wingSize = 7, 15
	goods := []struct {
		memo     string
		category settings.Category
	}{{"洗漱用品", settings.Daily}, {"方便面", settings.Food}, {"水果", settings.Food}, {"书籍", settings.Books}, {"文具", settings.Books}, {"", settings.Canteen}}
	for i, prisoner := range p.Site.Accounts {
		for daysAgo := i / wingSize; daysAgo < HistoryDays; daysAgo += week {
			purchase := prisonerdb.Purchase{
				Key: fmt.Sprintf("purchase %d %d", i, daysAgo), Account: prisoner.Number,
				Amount: 8*money.Yuan + money.Amount(p.Rand.IntN(900))*10,
			}
			bought := goods[p.Rand.IntN(len(goods))]
			purchase.Memo, purchase.Category = bought.memo, bought.category
			p.Do(p.Ago(daysAgo, 9, 3*(i%wingSize)), access.Clerk, func(ctx context.Context, tx *db.Tx) error {
				_, err := prisonerdb.MakePurchase(ctx, tx, purchase)
				return err
			})
		}
	}

	// One purchase was keyed twice, and its reversal awaits a supervisor.
	p.Do(p.Ago(1, 15, 20), access.Clerk, func(ctx context.Context, tx *db.Tx) (err error) {
		var twin ledger.Result
		for _, key := range []string{"keyed once", "keyed twice"} {
			purchase := prisonerdb.Purchase{Key: key, Account: p.Site.Accounts[1].Number, Amount: 36 * money.Yuan, Memo: "食品"}
			if twin, err = prisonerdb.MakePurchase(ctx, tx, purchase); err != nil {
				return err
			}
		}
		_, err = ledgerdb.RequestReversal(ctx, tx, "reverse the twin", ledgerdb.Reversal{Transaction: twin.Transaction.ID, Reason: "重复录入"})
		return err
	})
}

// canteenTrade refunds part of a purchase, and pays the supplier for the first ten days.
func canteenTrade(p *Prison) {
	var sale ledger.Result
	p.Do(p.Ago(12, 9, 50), access.Clerk, func(ctx context.Context, tx *db.Tx) (err error) {
		sale, err = prisonerdb.MakePurchase(ctx, tx, prisonerdb.Purchase{
			Key: "fruit", Account: p.Site.Accounts[7].Number, Amount: 42 * money.Yuan, Memo: "水果", Category: settings.Food,
		})
		return err
	})
	p.Do(p.Ago(11, 10, 15), access.Clerk, func(ctx context.Context, tx *db.Tx) error {
		_, err := prisonerdb.MakeRefund(ctx, tx, prisonerdb.Refund{Key: "short weight", Purchase: sale.ID, Amount: 12 * money.Yuan, Memo: "缺货退款"})
		return err
	})

	var paid ref.ID
	p.Do(p.Ago(10, 10, 0), access.Clerk, func(ctx context.Context, tx *db.Tx) error {
		order := prisoner.SupplierOrder{
			SupplierPeriod: prisoner.SupplierPeriod{Canteen: sale.To, From: p.Today - HistoryDays, Through: tx.Day - 1},
			Payee:          payout.Payee{Bank: "ABC", Account: "6200009002", Name: "示例商贸公司"}, Memo: "超市货款",
		}
		takings, err := prisonerdb.Takings(ctx, tx, order.SupplierPeriod)
		if err != nil {
			return err
		}
		for _, category := range takings {
			order.Amount += category.Net()
		}
		made, err := prisonerdb.PaySupplier(ctx, tx, "supplier", order)
		paid = made.ID
		return err
	})
	p.Do(p.Ago(10, 10, 40), access.Supervisor, func(ctx context.Context, tx *db.Tx) error { return approvePayout(ctx, tx, paid) })
	p.Scene(p.Ago(10, 10, 41), p.WorkFarm)
}
