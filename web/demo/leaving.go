package demo

import (
	"context"

	"bursar/db"
	"bursar/db/ledgerdb"
	"bursar/db/prisonerdb"
	"bursar/domain/access"
	"bursar/domain/calendar"
	"bursar/domain/ledger"
	"bursar/domain/money"
	"bursar/domain/payout"
	"bursar/domain/prisoner"
	"bursar/domain/ref"
	"bursar/jobs/farmsim"
)

// Two more who arrive during the story, and whom no other part touches.
const (
	heirless = "3301000151"
	idle     = "3301000152"
)

// leaving has three prisoners who are soon to go, a dormant account, and an estate of which one heir has had a part.
func leaving(p *Prison) {
	arrive := func(daysAgo int, who prisoner.Prisoner, sent money.Amount) {
		p.Do(p.Ago(daysAgo, 8, 40), access.Clerk, func(ctx context.Context, tx *db.Tx) error {
			bank, err := ledgerdb.BankAccountByNumber(ctx, tx, PooledAccount)
			if err == nil {
				_, err = prisonerdb.Admit(ctx, tx, bank.ID, who)
			}
			return err
		})
		p.atBank(farmsim.Movement{
			At: p.Ago(daysAgo, 15, 20), Amount: sent, PartyBank: "ICBC", PartyName: "示例亲属" + who.Number[7:],
			PartyAccount: "620000" + who.Number, Memo: who.Number + " 生活费",
		})
	}
	arrive(openingDays, prisoner.Prisoner{Number: idle, Name: "解示例", Wing: "二监区", ReleaseOn: p.Today + 4}, 265*money.Yuan)
	p.Do(p.Ago(openingDays, 17, 30), access.Clerk, p.importStatement)
	arrive(20, prisoner.Prisoner{Number: heirless, Name: "查示例", Wing: "入监队"}, 470*money.Yuan)
	for i, number := range []string{fined, namesake} {
		p.withPrisoner(p.Ago(7, 9, 10), number, func(ctx context.Context, tx *db.Tx, id ledger.AccountID) error {
			return prisonerdb.ExpectRelease(ctx, tx, id, p.Today+calendar.Day(12+i*9))
		})
	}

	heir := prisoner.Share{Payee: payout.Payee{Bank: "CCB", Account: "9100000071", Name: "查示例之女"}, Amount: 170 * money.Yuan}
	for i, terms := range []prisoner.SettlementTerms{
		{Kind: prisoner.Death, Reference: "示例亡字第1号"},
		{Kind: prisoner.Remainder, Reference: "示例公证字第8号", Others: []prisoner.Share{heir}},
	} {
		var asked ref.ID
		daysAgo := 13 - i*7
		p.withPrisoner(p.Ago(daysAgo, 9, 2), heirless, func(ctx context.Context, tx *db.Tx, id ledger.AccountID) error {
			terms.Account, terms.Day, terms.Unclaimed = id, p.Today-14, true
			review, err := prisonerdb.RequestSettlement(ctx, tx, terms.Reference, terms)
			asked = review.ID
			return err
		})
		p.approve(p.Ago(daysAgo, 9, 21), &asked)
	}
	p.Scene(p.Ago(6, 9, 26), p.WorkFarm)
}
