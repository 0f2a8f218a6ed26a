package demo

import (
	"context"
	"encoding/json"
	"fmt"
	"time"

	"bursar/db"
	"bursar/db/billdb"
	"bursar/domain/access"
	"bursar/domain/bill"
	"bursar/domain/calendar"
	"bursar/domain/money"
	"bursar/domain/phrase"
	"bursar/jobs"
	"bursar/jobs/exchangesim"
)

const (
	exchangeMember = "DEMO"
	mainHolder     = "示例实业有限公司"
	// The simulator's pace once the story is told: slow enough to watch a split.
	exchangeDelay       = time.Second
	exchangeAnswerAfter = 6 * time.Second
)

var (
	supplier = bill.Party{Name: "示例面料有限公司", Bank: "示例银行", Account: "8800000001"}
	haulier  = bill.Party{Name: "示例物流有限公司", Bank: "示例银行", Account: "8800000002"}
	lender   = bill.Party{Name: "示例银行", Bank: "示例银行", Account: "8800000003"}
	customer = bill.Party{Name: "示例贸易有限公司", Bank: "示例农商银行", Account: "8800000004"}
	workshop = bill.Party{Name: "示例制衣厂", Bank: "CCB", Account: PooledAccount}
)

// heldBills are the opening stock, by their serials from 1: yuan, and days to maturity.
var heldBills = []struct {
	yuan money.Amount
	days calendar.Day
}{
	{500_000, 120}, {200_000, 75}, {80_000, 45}, {120_000, 5}, {35_000, 20}, {65_000, 28},
	{15_000, 60}, {300_000, 150}, {48_000, 90}, {9_600, 3}, {26_500, 100}, {52_000, 14},
}

// bills leaves the first bill split twice and locked again, and something waiting on each page.
func bills(p *Prison) {
	p.Do(p.Ago(20, 9, 0), access.Clerk, p.stockBills)
	p.billBusiness(15, true, bill.Application{Kind: bill.Endorse, Counterparty: supplier, Terms: bill.Terms{Memo: "面料货款", Contract: "示例采字第12号"}}, 1, 120_000)
	p.billBusiness(12, true, bill.Application{Kind: bill.Pledge, Counterparty: lender, Terms: bill.Terms{Memo: "流动资金贷款", Contract: "示例质字第3号"}}, 8, 300_000)
	p.billBusiness(9, true, bill.Application{Kind: bill.Endorse, Counterparty: workshop, Terms: bill.Terms{Memo: "内部调拨"}}, 9, 18_000)
	p.billBusiness(6, true, bill.Application{Kind: bill.Endorse, Counterparty: haulier, Terms: bill.Terms{Memo: "运费 " + exchangesim.Reject}}, 5, 12_000)
	p.billBusiness(2, true, bill.Application{Kind: bill.Endorse, Counterparty: haulier, Terms: bill.Terms{Memo: "运费 " + exchangesim.Silent}}, 1, 60_000)
	p.billBusiness(1, true, bill.Application{Kind: bill.Issue, DraftAmount: 90_000 * money.Yuan, Draft: bill.Face{
		Type: bill.BankAccepted, Payee: supplier.Name, Acceptor: lender.Name, MaturesOn: p.Today + 90, Splittable: true,
	}}, 0, 0)
	terms := bill.Terms{Rate: 26_200, DiscountOn: p.Today, Contract: "示例贴字第6号"}
	terms.BankInterest = bill.Interest(150_000*money.Yuan, terms.Rate, int(heldBills[1].days))
	p.billBusiness(0, true, bill.Application{Kind: bill.Discount, Counterparty: lender, Terms: terms}, 2, 150_000)
	p.billBusiness(0, false, bill.Application{Kind: bill.Endorse, Counterparty: supplier, Terms: bill.Terms{Memo: "辅料货款"}}, 1, 85_000)

	p.Scene(p.Ago(0, 23, 59), func(ctx context.Context, books *db.DB) error {
		defer p.Exchange.SetPace(exchangeDelay, exchangeAnswerAfter)
		for _, m := range []bill.Message{
			{
				ID: "demo-1", Type: bill.TypeRequest, Trade: "DEMO-0001", Kind: bill.Endorse, From: customer, To: bill.Party{Name: mainHolder},
				Bill: p.billFace(20, 110), Range: bill.Range{Start: 2_000_001, End: 6_200_000}, Amount: 42_000 * money.Yuan,
				Back: []bill.Endorsement{{Kind: bill.Endorse, From: mainHolder, To: customer.Name, On: p.Today - 18}},
			},
			{ID: "demo-2", Type: bill.TypeFlag, Number: p.billFace(11, 0).Number, Risk: bill.CourtFreeze, At: p.now, Reason: "示例法院协助执行通知"},
		} {
			body, err := json.Marshal(m)
			if err != nil {
				return err
			}
			p.Exchange.Deliver(exchangeMember, body)
		}
		return p.callExchange(ctx, books)
	})
}

func (p *Prison) billFace(serial int, days calendar.Day) bill.Face {
	face := bill.Face{
		Type: bill.BankAccepted, Drawer: customer.Name, Payee: mainHolder, Acceptor: []string{lender.Name, customer.Bank}[serial%2],
		IssuedOn: p.Today - 25, MaturesOn: p.Today + days, Splittable: serial != 3,
	}
	if serial%5 == 0 {
		face.Type, face.Acceptor = bill.Commercial, customer.Name
	}
	face.Number = bill.NewNumber(face.Type, "999100000011", face.IssuedOn, serial)
	return face
}

func (p *Prison) stockBills(ctx context.Context, tx *db.Tx) error {
	link := bill.Link{
		Member: exchangeMember, BaseURL: p.ExchangeURL, APIKeyEnv: "EXCHANGE_DEMO_KEY",
		RequestTimeout: 15 * time.Second, PollEvery: time.Second, QueryAfter: time.Hour,
	}
	if _, err := billdb.Connect(ctx, tx, link); err != nil {
		return err
	}
	var rows []bill.ImportRow
	for i, held := range heldBills {
		rows = append(rows, bill.ImportRow{
			Place: phrase.Say("Row {0}", i+1), Face: p.billFace(i+1, held.days),
			Range: bill.Range{Start: 1, End: int64(held.yuan * money.Yuan)}, State: bill.Fresh(bill.Received, bill.Negotiable),
		})
	}
	_, err := billdb.Import(ctx, tx, "H01", bill.Receivable, rows)
	return err
}

// billBusiness has the clerk apply for so many yuan of the bill with the serial.
func (p *Prison) billBusiness(daysAgo int, approved bool, application bill.Application, serial int, yuan money.Amount) {
	application.Holder = "H01"
	var made bill.Business
	p.Do(p.Ago(daysAgo, 10, 0), access.Clerk, func(ctx context.Context, tx *db.Tx) error {
		if serial > 0 {
			filter := billdb.PieceFilter{Number: string(p.billFace(serial, 0).Number), For: application.Kind}
			pieces, err := billdb.Pieces(ctx, tx, filter, db.Page{Limit: 1})
			if err != nil {
				return err
			}
			application.Lines = []bill.Line{{Piece: pieces[0].ID, Amount: yuan * money.Yuan}}
		}
		var err error
		made, err = billdb.Apply(ctx, tx, tx.CallerID(fmt.Sprint("demo bill ", daysAgo, " ", serial)), application)
		return err
	})
	if !approved {
		return
	}
	p.approve(p.Ago(daysAgo, 10, 40), &made.ID)
	p.Scene(p.Ago(daysAgo, 10, 41), p.callExchange)
}

func (p *Prison) callExchange(ctx context.Context, books *db.DB) error {
	return jobs.ExchangeMessages(ctx, books, access.System(p.Institution), func(string) string { return "" })
}
