package billpages

import (
	"context"

	"bursar/db"
	"bursar/db/billstockdb"
	"bursar/domain/bill"
	"bursar/domain/bill/export"
	"bursar/domain/fault"
	"bursar/domain/phrase"
	"bursar/domain/table"
	"bursar/handlers/page"
	"bursar/views/billview"
	"bursar/views/ui"
)

func importBills(ctx context.Context, tx *db.Tx, _ *page.Request) (page.Form, error) {
	holders, err := billstockdb.ListHolders(ctx, tx)
	var (
		holder  string
		side    = bill.Receivable
		file    ui.Upload
		options table.Options
	)
	return page.Form{
		Heading: ui.Heading{
			Title: "Import bills", Back: billview.ToHoldings,
			Lead: phrase.Say("The file is taken whole or not at all. Pieces that are already known are skipped."),
		},
		Fields: ui.Fields{
			holderField(holders, &holder),
			ui.RadioField("side", "Side of the books", &side, ui.Options(bill.Receivable, bill.Payable)),
			ui.FileField("file", "Portal’s export", &file).Hint("CSV, XLSX or XLS, with each bill’s number, range, amount, two dates, drawer, payee and acceptor."),
			ui.SelectField("date_order", "Order of dates", &options.DateOrder, ui.Options("", table.DayFirst, table.MonthFirst, table.YearFirst)).Optional(),
			ui.SelectField("decimal_mark", "Decimal mark", &options.DecimalMark, ui.Options("", table.DecimalPoint, table.DecimalComma)).Optional(),
		},
		Submit: "Import bills",
		Run: func(string) (page.Done, error) {
			rows, err := export.Read(file.Data, side, options)
			if err != nil {
				return page.Done{}, fault.On("file", err)
			}
			imported, err := billstockdb.Import(ctx, tx, holder, side, rows)
			done := page.Success(ui.Href("/bills", "side", string(side)),
				"Imported {0|new bill|new bills} worth {1}. Already known: {2}.", imported.New, imported.Amount, imported.Known)
			if len(imported.Doubtful) > 0 {
				done.Notice.Tone = ui.Warn
				done.Notice.Detail = phrase.Say("Numbers whose check digit does not fit: {0}. The first is {1}.", len(imported.Doubtful), imported.Doubtful[0])
			}
			return done, fault.On("file", err)
		},
	}, err
}
