package demo

import (
	"context"

	"bursar/db"
	"bursar/db/ledgerdb"
	"bursar/domain/access"
	"bursar/domain/calendar"
	"bursar/domain/ledger"
	"bursar/domain/money"
	"bursar/domain/ref"
)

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
