package demo

import (
	"context"

	"bursar/db"
	"bursar/db/ledgerdb"
	"bursar/db/statementdb"
	"bursar/domain/access"
	"bursar/domain/ledger"
	"bursar/domain/money"
	"bursar/jobs/farmsim"
)

// matching leaves two lines for the visitor to decide: a deposit whose number and name are of two
// prisoners, and an expected receipt from which the payer's bank has kept a charge.
func matching(p *Prison) {
	meant, typed := p.Site.Accounts[11], p.Site.Accounts[12]
	p.atBank(farmsim.Movement{
		At: p.Ago(5, 11, 25), Amount: 400 * money.Yuan, PartyBank: "ICBC", PartyName: "示例家属12", PartyAccount: "6200000000000012",
		Memo: typed.Number + " " + meant.Name,
	})
	const payer = "示例服装有限公司"
	p.Do(p.Ago(8, 9, 30), access.Supervisor, func(ctx context.Context, tx *db.Tx) error {
		payroll, err := ledgerdb.AccountByNumber(ctx, tx, PooledAccount+"-"+string(ledger.Payroll))
		if err == nil {
			_, err = statementdb.ExpectReceipt(ctx, tx, ledger.ReceiptTerms{
				ID: tx.CallerID("piecework"), Account: payroll.ID, Amount: 2400 * money.Yuan, Payer: payer, Memo: "加工费", DueOn: p.Today + 1,
			})
		}
		return err
	})
	p.atBank(farmsim.Movement{At: p.Ago(4, 10, 40), Amount: money.MustParse("2396.66"), PartyName: payer, PartyAccount: "6200000000000900", Memo: "加工费"})
}
