package demo

import (
	"context"
	"fmt"

	"bursar/db"
	"bursar/db/prisonerdb"
	"bursar/domain/access"
	"bursar/domain/money"
	"bursar/domain/prisoner"
	"bursar/domain/ref"
	"bursar/jobs/farmsim"
)

// counter takes cash on three visiting days. Today's is still in the drawer.
func counter(p *Prison) {
	for visit, daysAgo := range []int{14, 7, 0} {
		var sheet ref.ID
		var total money.Amount
		for i, number := range []string{fined, namesake, shortStay}[:3-visit/2] {
			deposit := prisonerdb.CashDeposit{Account: number, Amount: money.Amount(410-90*i+20*visit) * money.Yuan, Payer: "示例家属", Memo: "会见时存入"}
			total += deposit.Amount
			p.Do(p.Ago(daysAgo, 10, 10*i), access.Clerk, func(ctx context.Context, tx *db.Tx) error {
				receipt, err := prisonerdb.TakeCash(ctx, tx, fmt.Sprint("cash ", daysAgo, number), deposit)
				sheet = receipt.Batch
				return err
			})
		}
		if daysAgo == 0 {
			mistype(p)
			continue
		}
		p.atBank(farmsim.Movement{At: p.Ago(daysAgo, 16, 0), Amount: total, Memo: "现金存入"})
		p.Do(p.Ago(daysAgo, 16, 30), access.Clerk, func(ctx context.Context, tx *db.Tx) error {
			return prisonerdb.BankCash(ctx, tx, sheet, prisoner.Banking{Day: tx.Day, Counted: total, Slip: fmt.Sprintf("JK%04d", visit+1)})
		})
	}
}

// mistype takes 5,000 for 50 from a prisoner under a court order, and voids the receipt.
func mistype(p *Prison) {
	var receipt, asked ref.ID
	p.Do(p.Ago(0, 10, 20), access.Clerk, func(ctx context.Context, tx *db.Tx) error {
		taken, err := prisonerdb.TakeCash(ctx, tx, "mistyped cash", prisonerdb.CashDeposit{Account: fined, Amount: 5000 * money.Yuan, Payer: "示例家属", Memo: "会见时存入"})
		receipt = taken.ID
		return err
	})
	p.Do(p.Ago(0, 10, 22), access.Clerk, func(ctx context.Context, tx *db.Tx) error {
		review, err := prisonerdb.RequestVoidReceipt(ctx, tx, "void of mistyped cash", receipt, "实收50元，误录为5000元")
		asked = review.ID
		return err
	})
	p.approve(p.Ago(0, 10, 25), &asked)
}
