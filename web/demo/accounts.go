package demo

import (
	"context"
	"fmt"

	"bursar/db"
	"bursar/db/ledgerdb"
	"bursar/db/purchasedb"
	"bursar/domain/access"
	"bursar/domain/calendar"
	"bursar/domain/ledger"
	"bursar/domain/money"
	"bursar/domain/ref"
	"bursar/domain/spending"
)

// purchases has each prisoner shop once a week, a wing a day, well within the monthly limit.
func purchases(p *Prison) {
	const week, wingSize = 7, 15
	goods := []struct {
		memo     string
		category spending.Category
	}{{"洗漱用品", spending.Daily}, {"方便面", spending.Food}, {"水果", spending.Food}, {"书籍", spending.Books}, {"文具", spending.Books}, {"", spending.Canteen}}
	for i, prisoner := range p.Site.Accounts {
		for daysAgo := i / wingSize; daysAgo < HistoryDays; daysAgo += week {
			purchase := purchasedb.Purchase{
				Key: fmt.Sprintf("purchase %d %d", i, daysAgo), Account: prisoner.Number,
				Amount: 8*money.Yuan + money.Amount(p.Rand.IntN(900))*10,
			}
			bought := goods[p.Rand.IntN(len(goods))]
			purchase.Memo, purchase.Category = bought.memo, bought.category
			p.Do(p.Ago(daysAgo, 9, 3*(i%wingSize)), access.Clerk, func(ctx context.Context, tx *db.Tx) error {
				_, err := purchasedb.MakePurchase(ctx, tx, purchase)
				return err
			})
		}
	}

	// One purchase was keyed twice, and its reversal awaits a supervisor.
	p.Do(p.Ago(1, 15, 20), access.Clerk, func(ctx context.Context, tx *db.Tx) (err error) {
		var twin ledger.Result
		for _, key := range []string{"keyed once", "keyed twice"} {
			purchase := purchasedb.Purchase{Key: key, Account: p.Site.Accounts[1].Number, Amount: 36 * money.Yuan, Memo: "食品"}
			if twin, err = purchasedb.MakePurchase(ctx, tx, purchase); err != nil {
				return err
			}
		}
		_, err = ledgerdb.RequestReversal(ctx, tx, "reverse the twin", ledgerdb.Reversal{Transaction: twin.Transaction.ID, Reason: "重复录入"})
		return err
	})
}

// holds leaves two holds open and one released.
func holds(p *Prison) {
	freeze := func(daysAgo, prisoner int, amount money.Amount, terms ledger.HoldTerms) {
		p.Do(p.Ago(daysAgo, 10, 30), access.Clerk, func(ctx context.Context, tx *db.Tx) error {
			account, err := ledgerdb.Prisoner(ctx, tx, p.Site.Accounts[prisoner].Number)
			if err == nil {
				_, err = ledgerdb.Freeze(ctx, tx, ledger.Freeze{ID: holdID(tx, account), Account: account.ID, Amount: amount, Terms: terms})
			}
			return err
		})
	}
	const holdDays calendar.Day = 90
	freeze(16, 3, 300*money.Yuan, ledger.HoldTerms{Reason: ledger.HoldCourt, Reference: "示例执字第12号", Authority: "示例县人民法院"})
	freeze(12, 10, 200*money.Yuan, ledger.HoldTerms{Reason: ledger.HoldInvestigation, Reference: "示例调字第3号", Authority: "狱内侦查科"})
	freeze(5, 25, 150*money.Yuan, ledger.HoldTerms{Reason: ledger.HoldDiscipline, Reference: "示例处字第8号", Authority: "狱政管理科", ExpiresOn: p.Today + holdDays})

	p.Do(p.Ago(4, 14, 10), access.Clerk, func(ctx context.Context, tx *db.Tx) error {
		account, err := ledgerdb.Prisoner(ctx, tx, p.Site.Accounts[10].Number)
		if err == nil {
			_, err = ledgerdb.Release(ctx, tx, ledger.Release{
				ID: tx.CallerID("release"), Account: account.ID, Hold: holdID(tx, account), Details: ledger.Details{Memo: "调查结束，解除冻结"},
			})
		}
		return err
	})
}

func holdID(tx *db.Tx, account ledger.Account) ref.ID { return tx.CallerID("hold " + account.Number) }
