package billpages

import (
	"context"

	"github.com/a-h/templ"

	"bursar/db"
	"bursar/db/billstockdb"
	"bursar/domain/access"
	"bursar/domain/bill"
	"bursar/domain/bill/export"
	"bursar/domain/phrase"
	"bursar/handlers/page"
	"bursar/views/billview"
	"bursar/views/tableview"
	"bursar/views/ui"
)

func uploadBills(ctx context.Context, tx *db.Tx, _ *page.Request) (page.Form, error) {
	holders, err := billstockdb.ListHolders(ctx, tx)
	var sent ui.Upload
	file := billstockdb.File{Side: bill.Receivable}
	return page.Form{
		Heading: ui.Heading{
			Title: "Import bills", Back: billview.ToHoldings,
			Lead: phrase.Say("The file is taken whole or not at all. Pieces that are already known are skipped."),
		},
		Fields: ui.Fields{
			holderField(holders, &file.Holder),
			ui.RadioField("side", "Side of the books", &file.Side, ui.Options(bill.Receivable, bill.Payable)),
			ui.FileField("file", "Portal’s export", &sent).Hint("CSV, XLSX or XLS, with each bill’s number, range, amount, two dates, drawer, payee and acceptor."),
			tableview.DateOrder(&file.Options),
			tableview.DecimalMark(&file.Options),
		},
		Submit: "Preview the bills",
		Run: func(key string) (page.Done, error) {
			id := tx.CallerID(key)
			file.Name, file.Data = sent.Name, sent.Data
			return page.Success(ui.Path("/bill-imports", id), "The file was read. No bill is imported yet."), billstockdb.Upload(ctx, tx, id, file)
		},
	}, err
}

func previewBills(ctx context.Context, tx *db.Tx, r *page.Request) (templ.Component, error) {
	file, err := billstockdb.Uploaded(ctx, tx, r.ID("id"))
	if err != nil {
		return nil, err
	}
	holder, err := billstockdb.HolderByCode(ctx, tx, file.Holder)
	if err != nil {
		return nil, err
	}
	plan, err := file.Plan(ctx, tx)
	if err != nil {
		return nil, err
	}
	var above []templ.Component
	if len(plan.Doubtful) > 0 {
		above = append(above, ui.Notice{
			Tone:  ui.Warn,
			Title: phrase.Say("Numbers whose check digit does not fit: {0}. The first is {1}.", len(plan.Doubtful), plan.Doubtful[0]),
		})
	}
	return page.List[export.Planned]{
		Heading: ui.Heading{
			Name: phrase.Say("Bills in {0}", file.Name), Lead: phrase.Say("{0}: {1}", holder.Name, file.Side),
			Back: ui.Action{Label: "Import bills", Href: "/bills/import"},
			Actions: []ui.Action{{
				Label: "Import these bills", Href: ui.Path("/bill-imports", r.ID("id"), "import"), Post: true,
				Needs: access.HandleBills, Primary: true, Hidden: plan.New == 0,
			}},
		},
		Above: templ.Join(append(above, ui.Stats(billview.ImportCounts(plan.New, plan.Known, plan.Amount)...))...),
		Table: billview.Planned,
		Fetch: func(after page.Cursor, limit int) ([]export.Planned, error) {
			rest := plan.Pieces[min(max(after.Int(), 0), int64(len(plan.Pieces))):]
			return rest[:min(limit, len(rest))], nil
		},
		Cursor: func(row export.Planned) page.Cursor { return page.IntCursor(row.No) },
	}.Show(ctx, tx, r)
}

func importBills(ctx context.Context, tx *db.Tx, r *page.Request, _ string) (page.Done, error) {
	file, err := billstockdb.Uploaded(ctx, tx, r.ID("id"))
	if err != nil {
		return page.Done{}, err
	}
	imported, err := file.Import(ctx, tx)
	return page.Success(ui.Href("/bills", "side", string(file.Side)),
		"Imported {0|new bill|new bills} worth {1}. Already known: {2}.", imported.New, imported.Amount, imported.Known), err
}
