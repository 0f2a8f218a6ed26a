package demo

import (
	"context"

	"bursar/db"
	"bursar/db/discrepancydb"
	"bursar/db/ledgerdb"
	"bursar/db/payoutdb"
	"bursar/db/reconciledb"
	"bursar/db/statementdb"
	"bursar/domain/access"
	"bursar/domain/discrepancy"
	"bursar/domain/ledger"
	"bursar/domain/money"
	"bursar/domain/payout"
	"bursar/domain/reconcile"
	"bursar/jobs/farmsim"
	"bursar/web/server"
)

// reconciliation has the bank make two charges that no rule knows, and return a payout
// short. The first charge has been booked, and the rest is left for the visitor.
func reconciliation(p *Prison) {
	p.atBank(farmsim.Movement{At: p.Ago(15, 6, 0), Amount: -30 * money.Yuan, Memo: "短信服务费"})
	p.Do(p.Ago(13, 10, 0), access.Clerk, p.bookFirstCharge)
	p.atBank(farmsim.Movement{At: p.Ago(3, 6, 0), Amount: -120 * money.Yuan, Memo: "网银证书年费"})

	payee := payout.Payee{Bank: "ICBC", Account: "6200000000000077", Name: "示例家属77"}
	p.Do(p.Ago(10, 9, 0), access.Supervisor, func(ctx context.Context, tx *db.Tx) error {
		from, err := ledgerdb.Prisoner(ctx, tx, p.Site.Accounts[len(p.Site.Accounts)-7].Number)
		if err == nil {
			_, _, err = payoutdb.Create(ctx, tx, payoutdb.Request{ID: tx.CallerID("returned"), Account: from.ID, Amount: 260 * money.Yuan, Payee: payee, Approved: true})
		}
		return err
	})
	p.Scene(p.Ago(10, 9, 1), p.WorkFarm)
	p.atBank(farmsim.Movement{At: p.Ago(7, 11, 0), Amount: 258 * money.Yuan, PartyName: payee.Name, PartyAccount: payee.Account, Memo: "退汇 收款账户已销户"})

	p.Do(p.Ago(1, 9, 0), access.Supervisor, func(ctx context.Context, tx *db.Tx) error {
		payroll, err := ledgerdb.AccountByNumber(ctx, tx, PooledAccount+"-"+string(ledger.Payroll))
		if err == nil {
			_, err = statementdb.ExpectReceipt(ctx, tx, ledger.ReceiptTerms{
				ID: tx.CallerID("funding"), Account: payroll.ID, Amount: 18_600 * money.Yuan, Payer: "示例实业有限公司", Memo: "下月劳动报酬", DueOn: p.Today + 4,
			})
		}
		return err
	})
	for days := HistoryDays - 1; days >= 0; days-- {
		p.Scene(p.Ago(days, 17, 45), p.reconcile)
	}
}

func (p *Prison) reconcile(ctx context.Context, books *db.DB) error {
	actor := access.System(p.Institution)
	banks, err := db.Read(ctx, books, actor, func(tx *db.Tx) ([]ledger.BankAccount, error) { return ledgerdb.BankAccounts(ctx, tx) })
	for _, bank := range banks {
		if _, err := reconciledb.Run(ctx, books, actor, bank.ID); err != nil {
			return err
		}
	}
	return err
}

func (p *Prison) bookFirstCharge(ctx context.Context, tx *db.Tx) error {
	d, err := db.Only(discrepancydb.List(ctx, tx, discrepancydb.Filter{Kind: discrepancy.UnexplainedDebit}, discrepancy.Oldest, 0, 1))
	if err != nil {
		return err
	}
	asked, err := reconciledb.Remedy(ctx, tx, "first charge", reconcile.Choice{
		Discrepancy: d.ID, Version: d.Version, Remedy: reconcile.Charge, House: ledger.Fees, Reason: "已向开户行核实，为全年短信服务费",
	})
	if err != nil {
		return err
	}
	supervisor, err := tx.As(ctx, p.Staff(access.Supervisor))
	if err == nil {
		_, err = server.Desk.Approve(ctx, supervisor, asked.ID, "")
	}
	return err
}
