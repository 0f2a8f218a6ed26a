package billpages

import (
	"context"

	"github.com/a-h/templ"

	"bursar/db"
	"bursar/db/admindb"
	"bursar/db/billdb"
	"bursar/domain/access"
	"bursar/domain/bill"
	"bursar/domain/fault"
	"bursar/domain/phrase"
	"bursar/handlers/page"
	"bursar/views/billview"
	"bursar/views/ui"
)

// billsForm is what the upload form asks besides the file.
type billsForm struct {
	Holder string    `json:"holder"`
	Side   bill.Side `json:"side"`
}

func billsFile(u admindb.Upload[billsForm]) billdb.ImportFile {
	return billdb.ImportFile{Holder: u.Terms.Holder, Side: u.Terms.Side, Name: u.Name, Data: u.Data, Options: u.Options}
}

var billLists = page.ListKind[billsForm]{
	Name: admindb.BillList, Needs: access.HandleBills,
	Form: func(form billsForm) string {
		return ui.Href("/bills/import", "holder", form.Holder, "side", string(form.Side))
	},
	Layout: page.FixedLayout[billsForm](admindb.ListLayout{Kind: admindb.BillList, Schema: bill.ImportSchema}),
	Accept: func(ctx context.Context, tx *db.Tx, _ string, u admindb.Upload[billsForm]) (page.Done, error) {
		_, err := billsFile(u).Plan(ctx, tx)
		return page.Success(ui.Path("/bill-imports", u.ID), "The file was read. No bill is imported yet."), fault.On("file", err)
	},
}

func uploadBills(ctx context.Context, tx *db.Tx, _ *page.Request) (page.Form, error) {
	holders, err := billdb.ListHolders(ctx, tx)
	if err != nil {
		return page.Form{}, err
	}
	var sent ui.Upload
	form := billsForm{Side: bill.Receivable}
	return page.Form{
		Heading: ui.Heading{
			Title: "Import bills", Back: billview.ToHoldings,
			Lead: phrase.Say("The file is taken whole or not at all. Pieces that are already known are skipped."),
		},
		Fields: ui.Fields{
			holderField(holders, &form.Holder),
			ui.RadioField("side", "Side of the books", &form.Side, ui.Options(bill.Receivable, bill.Payable)),
			ui.FileField("file", "Portal’s export", &sent).Hint("CSV, XLSX or XLS, with each bill’s number, range, amount, two dates, drawer, payee and acceptor."),
		},
		Submit: "Preview the bills",
		Run: func(key string) (page.Done, error) {
			return billLists.Receive(ctx, tx, key, form, sent)
		},
	}, nil
}

func previewBills(ctx context.Context, tx *db.Tx, r *page.Request) (templ.Component, error) {
	upload, err := billLists.Settled(ctx, tx, r.ID("id"))
	if err != nil {
		return nil, err
	}
	file := billsFile(upload)
	holder, err := billdb.HolderByCode(ctx, tx, file.Holder)
	if err != nil {
		return nil, err
	}
	plan, err := file.Plan(ctx, tx)
	if err != nil {
		return nil, err
	}
	reading, err := billLists.Panel(ctx, tx, upload.ID, true)
	if err != nil {
		return nil, err
	}
	return page.List[bill.PlannedRow]{
		Heading: billview.ImportHeading(upload.ID, file.Name, holder, file.Side, plan),
		Above:   templ.Join(billview.ImportSummary(plan), reading),
		Table:   billview.Planned,
		Fetch: func(after page.Cursor, limit int) ([]bill.PlannedRow, error) {
			rest := plan.Pieces[min(max(after.Int(), 0), int64(len(plan.Pieces))):]
			return rest[:min(limit, len(rest))], nil
		},
		Cursor: func(row bill.PlannedRow) page.Cursor { return page.IntCursor(row.No) },
	}.Show(ctx, tx, r)
}

func importBills(ctx context.Context, tx *db.Tx, r *page.Request, _ string) (page.Done, error) {
	upload, err := billLists.Settled(ctx, tx, r.ID("id"))
	if err != nil {
		return page.Done{}, err
	}
	file := billsFile(upload)
	imported, err := file.Import(ctx, tx)
	if err != nil {
		return page.Done{}, err
	}
	return page.Success(ui.Href("/bills", "side", string(file.Side)),
		"Imported {0|new bill|new bills} worth {1}. Already known: {2}.", imported.New, imported.Amount, imported.Known), nil
}
