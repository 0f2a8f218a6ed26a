package demo

import (
	"context"
	"time"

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
	"bursar/domain/settings"
	"bursar/web/server"
)

// The prisoners who arrive during the story. No other area's scene touches them.
const (
	shortStay = "3301000061"
	namesake  = "3301000062"
	fined     = "3301000063"
)

// withPrisoner schedules a clerk's work on one account.
func (p *Prison) withPrisoner(at time.Time, number string, work func(context.Context, *db.Tx, ledger.AccountID) error) {
	p.Do(at, access.Clerk, func(ctx context.Context, tx *db.Tx) error {
		account, err := ledgerdb.Prisoner(ctx, tx, number)
		if err != nil {
			return err
		}
		return work(ctx, tx, account.ID)
	})
}

// admissions grades everyone, admits three, and makes the register's usual changes.
func admissions(p *Prison) {
	grades := []settings.Grade{settings.Ordinary, settings.Lenient, settings.Ordinary, settings.Probation, settings.Ordinary}
	p.Do(p.Ago(HistoryDays, 7, 30), access.Clerk, func(ctx context.Context, tx *db.Tx) error {
		accounts, err := ledgerdb.SearchAccounts(ctx, tx, ledgerdb.AccountFilter{}, db.Page{Limit: len(p.Site.Accounts)})
		if err != nil {
			return err
		}
		gradings := make([]ledgerdb.Grading, len(accounts))
		for i, account := range accounts {
			gradings[i] = ledgerdb.Grading{Account: account.ID, GradeChange: settings.GradeChange{From: tx.Day, Grade: grades[i%len(grades)]}}
		}
		return ledgerdb.SaveGrades(ctx, tx, gradings...)
	})
	admit := func(daysAgo int, number, name string) {
		p.Do(p.Ago(daysAgo, 8, 30), access.Clerk, func(ctx context.Context, tx *db.Tx) error {
			bank, err := ledgerdb.BankAccountByNumber(ctx, tx, PooledAccount)
			if err == nil {
				_, err = prisonerdb.Admit(ctx, tx, bank.ID, prisoner.Prisoner{Number: number, Name: name, Wing: "入监队", Grade: settings.Probation})
			}
			return err
		})
	}
	admit(20, shortStay, "单示例")
	admit(19, fined, "曾示例")
	admit(15, namesake, p.Site.Accounts[len(p.Site.Accounts)-1].Name)

	p.withPrisoner(p.Ago(6, 10, 0), fined, func(ctx context.Context, tx *db.Tx, id ledger.AccountID) error {
		if err := prisonerdb.MoveToWing(ctx, tx, id, "二监区"); err != nil {
			return err
		}
		return prisonerdb.Regrade(ctx, tx, id, settings.GradeChange{From: p.Today.MonthStart().AddMonths(1), Grade: settings.Ordinary}, "入监教育期满")
	})
	const soon calendar.Day = 6
	p.withPrisoner(p.Ago(8, 10, 0), namesake, func(ctx context.Context, tx *db.Tx, id ledger.AccountID) error {
		_, err := ledgerdb.Freeze(ctx, tx, ledger.Freeze{ID: tx.CallerID("hold that lapses"), Account: id, Amount: 60 * money.Yuan, Terms: ledger.HoldTerms{
			Reason: ledger.HoldInvestigation, Reference: "示例调字第5号", Authority: "狱内侦查科", ExpiresOn: p.Today + soon,
		}})
		return err
	})
}

// courtAndRelease has a fine being collected, and one prisoner released and paid.
func courtAndRelease(p *Prison) {
	var entered ref.ID
	p.withPrisoner(p.Ago(18, 10, 0), fined, func(ctx context.Context, tx *db.Tx, id ledger.AccountID) error {
		_, review, err := prisonerdb.EnterOrder(ctx, tx, "fine", prisonerdb.OrderRequest{Account: id, OrderTerms: prisoner.OrderTerms{
			Kind: prisoner.Fine, Total: 3000 * money.Yuan, Creditor: payout.Payee{Bank: "CCB", Account: "9200000001", Name: "示例县人民法院"},
			HoldTerms: ledger.HoldTerms{Reference: "示例执字第21号", Authority: "示例县人民法院", Priority: 1, SharePercent: 30, Floor: 200 * money.Yuan},
		}})
		entered = review.ID
		return err
	})
	p.Do(p.Ago(18, 10, 30), access.Supervisor, func(ctx context.Context, tx *db.Tx) error {
		_, err := server.Desk.Approve(ctx, tx, entered, "")
		return err
	})

	var asked ref.ID
	p.withPrisoner(p.Ago(6, 9, 0), shortStay, func(ctx context.Context, tx *db.Tx, id ledger.AccountID) error {
		review, err := prisonerdb.RequestSettlement(ctx, tx, "release of "+shortStay, prisoner.SettlementTerms{
			Account: id, Kind: prisoner.Release, Day: tx.Day, Reference: "示例释字第4号", Payee: payout.Payee{Bank: "CCB", Account: "9100000061", Name: "单示例"},
		})
		asked = review.ID
		return err
	})
	p.approve(p.Ago(6, 9, 20), &asked)
	p.Scene(p.Ago(6, 9, 25), p.WorkFarm)
}
