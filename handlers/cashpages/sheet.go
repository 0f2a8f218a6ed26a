package cashpages

import (
	"context"

	"github.com/a-h/templ"

	"bursar/db"
	"bursar/db/cashdb"
	"bursar/domain/access"
	"bursar/domain/cash"
	"bursar/domain/phrase"
	"bursar/handlers/page"
	"bursar/views/cashview"
	"bursar/views/ui"
)

func listSheets(ctx context.Context, tx *db.Tx, r *page.Request) (templ.Component, error) {
	var filter cashdb.Filter
	return page.List[cash.Sheet]{
		Heading: ui.Heading{Title: "Cash at the counter", Actions: []ui.Action{{Label: "Take cash", Href: "/cash/new", Needs: access.TakeCash, Primary: true}}},
		Filters: ui.Fields{
			ui.CodeField("receipt", "Receipt number", &filter.Receipt), ui.DayField("from", "From", &filter.From), ui.DayField("to", "To", &filter.To),
			ui.CheckField("unbanked", "Not yet banked", &filter.Unbanked), ui.CheckField("own", "Only my sheets", &filter.Own),
		},
		Table: cashview.Sheets,
		Fetch: func(after page.Cursor, limit int) ([]cash.Sheet, error) {
			return cashdb.Sheets(ctx, tx, filter, after.Int(), limit)
		},
		Cursor: func(s cash.Sheet) page.Cursor { return page.IntCursor(s.No) },
	}.Show(ctx, tx, r)
}

func showSheet(ctx context.Context, tx *db.Tx, r *page.Request) (templ.Component, error) {
	sheet, err := cashdb.Sheet(ctx, tx, r.ID("id"))
	if err != nil {
		return nil, err
	}
	return page.Documents{
		Heading: ui.Heading{
			Title: "Cash sheet", State: cashview.State(sheet), Back: ui.Action{Label: "Cash at the counter", Href: "/cash"},
			Actions: []ui.Action{{
				Label: "Bank this cash", Href: cashview.SheetPath(sheet.ID, "bank"), Needs: access.TakeCash, Primary: true, Hidden: sheet.State() != cash.InDrawer,
			}},
		},
		Make: func() ([]ui.Document, error) {
			receipts, err := cashdb.Receipts(ctx, tx, sheet.ID)
			return []ui.Document{cashview.Sheet(tx.Currency, sheet, receipts)}, err
		},
	}.Show(ctx, tx, r)
}

func bank(ctx context.Context, tx *db.Tx, r *page.Request) (page.Form, error) {
	sheet, err := cashdb.Sheet(ctx, tx, r.ID("id"))
	banking := cash.Banking{Day: tx.Day}
	return page.Form{
		Heading: ui.Heading{
			Title: "Bank this cash", Lead: phrase.Say("Pay it in as one sum, with {0} in the memo.", sheet.ID.Short()),
			Back: ui.Action{Label: "Cash sheet", Href: cashview.SheetPath(sheet.ID)},
		},
		Above: ui.InlineFacts(cashview.Whose(sheet)...),
		Fields: ui.Fields{
			ui.MoneyField("counted", "Cash counted", &banking.Counted).Focused(),
			ui.CodeField("slip", "Paying-in slip", &banking.Slip),
			ui.DayField("day", "Banked on", &banking.Day),
		},
		Confirm: true, Rehearse: true, Submit: "Close the sheet",
		Run: func(string) (page.Done, error) {
			return page.Success(cashview.SheetPath(sheet.ID), "{0} banked. It is in transit until the statement shows it.", banking.Counted),
				cashdb.Bank(ctx, tx, sheet.ID, banking)
		},
	}, err
}
