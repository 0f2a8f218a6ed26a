package demo

import (
	"context"
	"fmt"
	"time"

	"bursar/db"
	"bursar/db/admindb"
	"bursar/db/prisonerdb"
	"bursar/domain/access"
	"bursar/domain/calendar"
	"bursar/domain/ledger"
	"bursar/domain/money"
	"bursar/domain/prisoner"
	"bursar/domain/ref"
	"bursar/domain/settings"
	"bursar/jobs/farmsim"
	"bursar/web/server"
)

// batches pays a month's wages once their funding has come, charges for phone calls,
// and leaves a list with mistakes for the visitor.
func batches(p *Prison) {
	const employer, workers = "示例劳务公司", 48
	p.Do(p.Ago(HistoryDays, 8, 0), access.Admin, func(ctx context.Context, tx *db.Tx) error {
		next := tx.Settings
		next.WageReservePercent, next.ExemptCategories = 30, []settings.Category{settings.Medical, settings.Phone}
		next.FestivalExtra, next.FestivalMonths = 200*money.Yuan, []calendar.Day{p.Today.MonthStart().AddMonths(1)}
		next.GradeLimits = map[settings.Grade]money.Amount{
			settings.Lenient: 800 * money.Yuan, settings.Ordinary: 600 * money.Yuan, settings.Probation: 500 * money.Yuan, settings.Strict: 400 * money.Yuan,
		}
		return admindb.SaveSettings(ctx, tx, next)
	})

	wages := p.list(prisoner.BatchTerms{Kind: prisoner.Wages, Title: "上月劳动报酬"}, workers, 80*money.Yuan)
	funding := wages.Control.Total + 5000*money.Yuan // the rest pays for a batch of the visitor's own
	var wagesID, callsID ref.ID
	p.Do(p.Ago(16, 9, 40), access.Clerk, func(ctx context.Context, tx *db.Tx) error {
		b, err := prisonerdb.UploadBatch(ctx, tx, "wages", wages)
		if err != nil {
			return err
		}
		wagesID = b.ID
		funds, err := db.Only(prisonerdb.BatchFunding(ctx, tx, b))
		if err == nil {
			_, err = prisonerdb.ExpectFunding(ctx, tx, b.ID, ledger.ReceiptTerms{ID: tx.CallerID("funding"), Account: funds.House.ID, Amount: funding, Payer: employer})
		}
		return err
	})
	p.atBank(farmsim.Movement{
		At: p.Ago(15, 11, 0), Amount: funding, PartyBank: "ICBC", PartyName: employer, PartyAccount: "6200000000009001", Memo: "劳动报酬",
	})
	p.postBatch(p.Ago(13, 10, 0), &wagesID)

	calls := p.list(prisoner.BatchTerms{Kind: prisoner.Charges, Title: "亲情电话费", Category: settings.Phone}, 30, 3*money.Yuan)
	p.Do(p.Ago(9, 14, 0), access.Clerk, func(ctx context.Context, tx *db.Tx) error {
		b, err := prisonerdb.UploadBatch(ctx, tx, "calls", calls)
		callsID = b.ID
		return err
	})
	p.postBatch(p.Ago(9, 14, 30), &callsID)

	medical := p.list(prisoner.BatchTerms{Kind: prisoner.Charges, Title: "自费药品", Category: settings.Medical}, 8, 10*money.Yuan)
	medical.Data = fmt.Appendf(medical.Data, "3301009999,示例某,18.00\n%s,示例某,24.50\n", p.Site.Accounts[20].Number)
	medical.Control = prisoner.LineSum{Count: medical.Control.Count + 2, Total: medical.Control.Total + money.MustParse("42.50")}
	p.Do(p.Ago(1, 16, 0), access.Clerk, func(ctx context.Context, tx *db.Tx) error {
		_, err := prisonerdb.UploadBatch(ctx, tx, "medical", medical)
		return err
	})
}

// list makes a file for the first so many prisoners, with amounts from least to three times that.
func (p *Prison) list(terms prisoner.BatchTerms, prisoners int, least money.Amount) prisonerdb.BatchFile {
	file := prisonerdb.BatchFile{BatchTerms: terms, Name: terms.Title + ".csv", Data: []byte("编号,姓名,金额\n")}
	for _, prisoner := range p.Site.Accounts[:prisoners] {
		amount := least + money.Amount(p.Rand.IntN(int(least)/5))*10
		file.Data = fmt.Appendf(file.Data, "%s,%s,%s\n", prisoner.Number, prisoner.Name, amount)
		file.Control.Count, file.Control.Total = file.Control.Count+1, file.Control.Total+amount
	}
	return file
}

// postBatch has a draft sent for review, approved and posted.
func (p *Prison) postBatch(at time.Time, id *ref.ID) {
	var asked ref.ID
	p.Do(at, access.Clerk, func(ctx context.Context, tx *db.Tx) error {
		b, err := prisonerdb.RecheckBatch(ctx, tx, *id)
		if err != nil {
			return err
		}
		request, err := prisonerdb.SubmitBatch(ctx, tx, "submit "+id.String(), prisonerdb.SeenBatch{ID: b.ID, Version: b.Version})
		asked = request.ID
		return err
	})
	p.Do(at.Add(25*time.Minute), access.Supervisor, func(ctx context.Context, tx *db.Tx) error {
		if _, err := server.Desk.Approve(ctx, tx, asked, ""); err != nil {
			return err
		}
		return prisonerdb.RunBatch(ctx, tx, *id)
	})
}
