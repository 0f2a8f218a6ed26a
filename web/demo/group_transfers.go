package demo

import (
	"context"

	"bursar/db"
	"bursar/db/ledgerdb"
	"bursar/db/prisonerdb"
	"bursar/domain/access"
	"bursar/domain/format/table"
	"bursar/domain/ledger"
	"bursar/domain/money"
	"bursar/domain/payout"
	"bursar/domain/prisoner"
	"bursar/domain/ref"
	"bursar/domain/settings"
	"bursar/jobs/farmsim"
)

// groupTransfers has three prisoners arrive by a handover list, and go on to a third prison once their money has come.
func groupTransfers(p *Prison) {
	sender := payout.Payee{Bank: "ICBC", Account: "9300000002", Name: "示例第二监狱"}
	list := prisoner.Handover{ID: ref.ID{1}, Revision: 1, Document: "示例调字第7号", Day: p.Today - 14, From: sender, To: "示例监狱"}.With([]prisoner.HandoverLine{
		{Number: "3302000011", Name: "郝示例", Grade: settings.Ordinary, Personal: 412 * money.Yuan, Labour: 230 * money.Yuan, Reserve: 150 * money.Yuan},
		{Number: "3302000012", Name: "邵示例", Grade: settings.Lenient, Personal: 95 * money.Yuan, Holds: []prisoner.CarriedHold{{
			Reason: ledger.HoldInvestigation, Personal: 200 * money.Yuan, Collection: prisoner.Collection{Reference: "示例侦字第3号", Authority: "狱内侦查科"},
		}}},
		{Number: "3302000013", Name: "孟示例", Grade: settings.Ordinary, Labour: 186 * money.Yuan, Orders: []prisoner.CarriedOrder{{
			Kind: prisoner.Fine, Creditor: payout.Payee{Bank: "CCB", Account: "9200000001", Name: "示例县人民法院"},
			Collection: prisoner.Collection{Reference: "示例执字第34号", Authority: "示例县人民法院", Wanted: 1400 * money.Yuan, Priority: 1, SharePercent: 30},
		}}},
	})
	var asked ref.ID
	p.Do(p.Ago(14, 9, 40), access.Clerk, func(ctx context.Context, tx *db.Tx) (err error) {
		list.Currency = tx.Currency
		file := prisonerdb.HandoverFile{Wing: "入监队"}
		if file.Data, file.Code, err = list.File(); err != nil {
			return err
		}
		bank, err := ledgerdb.BankAccountByNumber(ctx, tx, PooledAccount)
		if err != nil {
			return err
		}
		file.BankAccount = bank.ID
		loaded, _, err := prisonerdb.LoadHandover(ctx, tx, "handover list", file)
		asked = loaded.ID
		return err
	})
	p.approve(p.Ago(14, 9, 50), &asked)
	p.atBank(farmsim.Movement{
		At: p.Ago(14, 11, 10), Amount: list.Total, PartyBank: sender.Bank, PartyName: sender.Name, PartyAccount: sender.Account, Memo: "JS" + list.ID.Short(),
	})

	p.Do(p.Ago(13, 9, 40), access.Clerk, func(ctx context.Context, tx *db.Tx) error {
		bank, err := ledgerdb.BankAccountByNumber(ctx, tx, PooledAccount)
		if err != nil {
			return err
		}
		roster, err := prisoner.ReadGroup([]byte("编号,姓名\n3302000011,郝示例\n3302000012,邵示例\n3302000013,孟示例\n"), table.Options{})
		if err != nil {
			return err
		}
		review, err := prisonerdb.RequestGroup(ctx, tx, "group transfer", prisonerdb.GroupRequest{
			GroupTerms: prisoner.GroupTerms{BankAccount: bank.ID, Day: tx.Day, Reference: "示例调字第9号"},
			Roster:     roster, Payee: payout.Payee{Bank: "CCB", Account: "9300000003", Name: "示例第三监狱"},
		})
		asked = review.ID
		return err
	})
	p.approve(p.Ago(13, 9, 50), &asked)
	p.Scene(p.Ago(13, 9, 55), p.WorkFarm)
}
