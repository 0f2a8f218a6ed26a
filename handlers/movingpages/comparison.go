package movingpages

import (
	"context"

	"github.com/a-h/templ"

	"bursar/db"
	"bursar/db/listdb"
	"bursar/db/movingdb"
	"bursar/domain/access"
	"bursar/domain/batch"
	"bursar/domain/calendar"
	"bursar/domain/export"
	"bursar/domain/fault"
	"bursar/domain/ledger"
	"bursar/domain/moving"
	"bursar/domain/phrase"
	"bursar/domain/ref"
	"bursar/handlers/listpages"
	"bursar/handlers/page"
	"bursar/views/batchview"
	"bursar/views/i18n"
	"bursar/views/movingview"
	"bursar/views/ui"
)

var exports = listpages.Kind[calendar.Day]{
	Name: listdb.Comparison, Needs: access.Reconcile,
	Form:   func(day calendar.Day) string { return ui.Href("/moving/comparisons/new", "day", day.String()) },
	About:  func(id ref.ID) db.Subject { return db.About("comparison", id) },
	Layout: listpages.Always[calendar.Day](listdb.Layout{Kind: listdb.Comparison, Schema: moving.Schema}),
	Accept: func(ctx context.Context, tx *db.Tx, _ string, u listdb.Upload[calendar.Day]) (page.Done, error) {
		c, err := movingdb.Compare(ctx, tx, u.ID, movingdb.Export{Day: u.Terms, Name: u.Name, Data: u.Data, Options: u.Options})
		return page.Success(movingview.Path(c), "Balances of {0} compared: {1|difference|differences}.", c.Day, c.Differing), err
	},
}

func compare(ctx context.Context, tx *db.Tx, _ *page.Request) (page.Form, error) {
	var sent ui.Upload
	day := tx.Day - 1
	return page.Form{
		Heading: ui.Heading{Title: "Compare an export", Lead: phrase.Say("Import the day’s statement first, so that both systems know the same deposits."), Back: movingview.Back},
		Fields: ui.Fields{
			ui.DayField("day", "Balances at the end of", &day),
			ui.FileField("file", "File", &sent).Hint("XLSX or CSV, with a number and a balance in each row."),
		},
		Submit: "Compare the balances",
		Run: func(key string) (page.Done, error) {
			return exports.Receive(ctx, tx, key, day, sent)
		},
	}, nil
}

func listComparisons(ctx context.Context, tx *db.Tx, r *page.Request) (templ.Component, error) {
	return page.List[moving.Comparison]{
		Heading: ui.Heading{Title: "Comparisons", Back: movingview.Back},
		Table:   movingview.Comparisons,
		Fetch: func(after page.Cursor, limit int) ([]moving.Comparison, error) {
			return movingdb.Comparisons(ctx, tx, after.Int(), limit)
		},
		Cursor: func(c moving.Comparison) page.Cursor { return page.IntCursor(c.No) },
	}.Show(ctx, tx, r)
}

func showComparison(ctx context.Context, tx *db.Tx, r *page.Request) (templ.Component, error) {
	c, err := movingdb.Comparison(ctx, tx, r.ID("id"))
	if err != nil {
		return nil, err
	}
	reading, err := exports.Panel(ctx, tx, c.ID, true)
	if err != nil {
		return nil, err
	}
	above := []templ.Component{ui.Stats(movingview.Figures(c)...)}
	_, control, err := movingdb.Repairs(ctx, tx, c, "")
	if refusal, refused := fault.As(err); refused {
		above = append(above, ui.Notice{Tone: ui.Info, Title: refusal.Message})
	} else if err != nil {
		return nil, err
	} else if control.Count > 0 {
		above = append(above, ui.Say(ui.Warn, "Find the cause first: book what was missed as what it is. Adjustments cover only the balances that differ, and have the control figures {0}.", control.Say()))
	}
	lead := phrase.Literal(c.FileName)
	if c.Skipped > 0 {
		lead = phrase.Say("{0}. Left out, as Bursar runs their wings: {1|row|rows}.", c.FileName, c.Skipped)
	}
	var kind moving.Kind
	return page.List[moving.Difference]{
		Heading: ui.Heading{
			Name: phrase.Say("Comparison of {0}", c.Day), Lead: lead, Back: movingview.Back,
			Actions: []ui.Action{
				{Label: "Download as adjustments", Href: movingview.Path(c, "adjustments"), Hidden: control.Count == 0},
				{Label: "Draft an adjustment batch", Href: movingview.Path(c, "repair"), Needs: access.PostBatches, Hidden: control.Count == 0},
			},
		},
		Above:   templ.Join(append(above, reading)...),
		Filters: ui.Fields{ui.SelectField("kind", "What differs", &kind, ui.Options(moving.Kinds...))},
		Table:   movingview.Differences,
		Fetch: func(after page.Cursor, limit int) ([]moving.Difference, error) {
			return movingdb.Differences(ctx, tx, c, kind, after.Int(), limit)
		},
		Cursor: func(d moving.Difference) page.Cursor { return page.IntCursor(d.Position) },
	}.Show(ctx, tx, r)
}

func downloadRepairs(ctx context.Context, tx *db.Tx, r *page.Request) (templ.Component, error) {
	c, err := movingdb.Comparison(ctx, tx, r.ID("id"))
	if err != nil {
		return nil, err
	}
	sheet, _, err := movingdb.Repairs(ctx, tx, c, i18n.T(ctx, batch.Adjustments.Label()))
	if err != nil {
		return nil, err
	}
	return page.Spreadsheet(tx, sheet, export.XLSX)
}

func draftRepairs(ctx context.Context, tx *db.Tx, r *page.Request) (page.Form, error) {
	c, err := movingdb.Comparison(ctx, tx, r.ID("id"))
	title, against := i18n.Say(ctx, phrase.Say("Comparison of {0}", c.Day)), ledger.Shortfall
	return page.Form{
		Heading: ui.Heading{Title: "Draft an adjustment batch", Back: ui.Action{Label: "Differences from the old system", Href: movingview.Path(c)}},
		Fields: ui.Fields{
			ui.TextField("title", "Title of the batch", &title),
			ui.SelectField("against", "House account", &against, ui.Options(batch.AgainstKinds...)),
		},
		Submit: "Make the draft",
		Run: func(key string) (page.Done, error) {
			b, err := movingdb.DraftRepairs(ctx, tx, key, c, title, against)
			return page.Success(batchview.Path(b.ID), "The file has been read. Nothing is posted yet."), err
		},
	}, err
}
