package demo

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"time"

	"bursar/db"
	"bursar/db/ledgerdb"
	"bursar/db/reconciledb"
	"bursar/domain/access"
	"bursar/domain/format/bankfile"
	"bursar/domain/ledger"
	"bursar/domain/match"
	"bursar/domain/money"
	"bursar/jobs/farmsim"
)

// lastImportDays is how long ago the clerk last imported a statement. What the bank
// has booked since is left for the visitor.
const lastImportDays = 2

// deposits has families pay in every day, a few of them carelessly.
func deposits(p *Prison) {
	prisoners := p.Site.Accounts
	payer := func(of int) (name, account string) {
		return fmt.Sprintf("示例家属%02d", of+1), fmt.Sprintf("62000000000000%02d", of+1)
	}
	pay := func(at time.Time, of int, yuan money.Amount, memo string) {
		name, account := payer(of)
		p.atBank(farmsim.Movement{At: at, Amount: yuan * money.Yuan, PartyBank: "ICBC", PartyName: name, PartyAccount: account, Memo: memo})
	}
	for days := HistoryDays - 1; days >= 0; days-- {
		for i := range 3 {
			to := p.Rand.IntN(len(prisoners))
			pay(p.Ago(days, 9+2*i, p.Rand.IntN(60)), to, money.Amount(100*(1+p.Rand.IntN(5))), prisoners[to].Number+" 生活费")
		}
	}
	// The months before have a little business too, so that their sheets are not blank.
	for days := HistoryDays + 7; days < openingDays; days += 14 {
		to := days % len(prisoners)
		pay(p.Ago(days, 10, 0), to, 200, prisoners[to].Number+" 生活费")
		p.Do(p.Ago(days, 17, 30), access.Clerk, p.importStatement)
	}
	pay(p.Ago(16, 10, 5), 6, 300, prisoners[6].Number)
	pay(p.Ago(6, 10, 5), 6, 300, "给弟弟")
	pay(p.Ago(4, 14, 20), 17, 200, prisoners[17].Number[1:]+" "+prisoners[17].Name)
	pay(p.Ago(3, 16, 40), 98, 88, "")
	pay(p.Ago(1, 15, 10), 22, 150, "过节费")
	p.atBank(farmsim.Movement{At: p.Ago(12, 6, 0), Amount: money.MustParse("12.36"), Memo: "季度结息"})
	p.atBank(farmsim.Movement{At: p.Ago(1, 6, 0), Amount: -15 * money.Yuan, Memo: "账户管理费"})

	p.Do(p.Ago(HistoryDays, 9, 0), access.Supervisor, func(ctx context.Context, tx *db.Tx) error {
		for _, rule := range []match.Rule{
			{Kind: ledger.KindFee, Words: "账户管理费", UpTo: 50 * money.Yuan}, {Kind: ledger.KindInterest, Words: "结息", UpTo: 1000 * money.Yuan},
		} {
			if err := reconciledb.AddLineRule(ctx, tx, rule); err != nil {
				return err
			}
		}
		account, err := ledgerdb.Prisoner(ctx, tx, prisoners[22].Number)
		if err != nil {
			return err
		}
		name, number := payer(22)
		return reconciledb.AddPayer(ctx, tx, match.Payer{Account: account.ID, Name: name, Number: number, Relation: "母亲"})
	})
	for days := HistoryDays - 1; days >= lastImportDays; days -= 3 {
		p.Do(p.Ago(days, 17, 30), access.Clerk, p.importStatement)
	}
}

// atBank schedules a movement of the pooled account that Bursar did not order.
func (p *Prison) atBank(movement farmsim.Movement) {
	movement.Account = PooledAccount
	p.Scene(movement.At, func(context.Context, *db.DB) error {
		_, err := p.Farm.Book(movement)
		return err
	})
}

// SaveStatement writes the bank's export of the pooled account, as it stands, to a file.
func (p *Prison) SaveStatement(path string) error {
	file, err := p.statement()
	if err != nil {
		return err
	}
	return os.WriteFile(path, file, 0o600)
}

func (p *Prison) statement() ([]byte, error) {
	var file bytes.Buffer
	err := p.Farm.WriteStatement(&file, PooledAccount)
	return file.Bytes(), err
}

func (p *Prison) importStatement(ctx context.Context, tx *db.Tx) error {
	bank, err := ledgerdb.BankAccountByNumber(ctx, tx, PooledAccount)
	if err != nil {
		return err
	}
	file, err := p.statement()
	if err == nil {
		_, err = reconciledb.ImportFile(ctx, tx, bank.ID, "示例银行明细-"+tx.Day.String()+".csv", file, bankfile.Options{})
	}
	return err
}
