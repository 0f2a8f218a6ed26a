package sitepages

import (
	"context"

	"github.com/a-h/templ"

	"bursar/db"
	"bursar/db/admindb"
	"bursar/db/sitedb"
	"bursar/domain/access"
	"bursar/domain/calendar"
	"bursar/domain/fault"
	"bursar/domain/format/export"
	"bursar/domain/ledger"
	"bursar/domain/phrase"
	"bursar/domain/prisoner"
	"bursar/domain/ref"
	"bursar/domain/site"
	"bursar/handlers/page"
	"bursar/views/i18n"
	"bursar/views/prisonerview"
	"bursar/views/siteview"
	"bursar/views/ui"
)

var exports = page.ListKind[calendar.Day]{
	Name: admindb.ComparisonList, Needs: access.Reconcile,
	Form:   func(day calendar.Day) string { return ui.Href("/moving/comparisons/new", "day", day.String()) },
	About:  func(id ref.ID) db.Subject { return db.About("comparison", id) },
	Layout: page.FixedLayout[calendar.Day](admindb.ListLayout{Kind: admindb.ComparisonList, Schema: site.BalanceSchema}),
	Accept: func(ctx context.Context, tx *db.Tx, _ string, u admindb.Upload[calendar.Day]) (page.Done, error) {
		c, err := sitedb.Compare(ctx, tx, u.ID, sitedb.OldBalances{Day: u.Terms, Name: u.Name, Data: u.Data, Options: u.Options})
		return page.Success(siteview.ComparisonPath(c), "Balances of {0} compared: {1|difference|differences}.", c.Day, c.Differing), err
	},
}

func compare(ctx context.Context, tx *db.Tx, _ *page.Request) (page.Form, error) {
	var sent ui.Upload
	day := tx.Day - 1
	return page.Form{
		Heading: ui.Heading{Title: "Compare an export", Lead: phrase.Say("Import the day’s statement first, so that both systems know the same deposits."), Back: siteview.BackToParallel},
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
	return page.List[site.Comparison]{
		Heading: ui.Heading{Title: "Comparisons", Back: siteview.BackToParallel},
		Table:   siteview.Comparisons,
		Fetch: func(after page.Cursor, limit int) ([]site.Comparison, error) {
			return sitedb.Comparisons(ctx, tx, after.Int(), limit)
		},
		Cursor: func(c site.Comparison) page.Cursor { return page.IntCursor(c.No) },
	}.Show(ctx, tx, r)
}

func showComparison(ctx context.Context, tx *db.Tx, r *page.Request) (templ.Component, error) {
	c, err := sitedb.Comparison(ctx, tx, r.ID("id"))
	if err != nil {
		return nil, err
	}
	reading, err := exports.Panel(ctx, tx, c.ID, true)
	if err != nil {
		return nil, err
	}
	above := []templ.Component{ui.Stats(siteview.ComparisonFigures(c)...)}
	_, control, err := sitedb.Repairs(ctx, tx, c, "")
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
	var kind site.DifferenceKind
	return page.List[site.Difference]{
		Heading: ui.Heading{
			Name: phrase.Say("Comparison of {0}", c.Day), Lead: lead, Back: siteview.BackToParallel,
			Actions: []ui.Action{
				{Label: "Download as adjustments", Href: siteview.ComparisonPath(c, "adjustments"), Hidden: control.Count == 0},
				{Label: "Draft an adjustment batch", Href: siteview.ComparisonPath(c, "repair"), Needs: access.PostBatches, Hidden: control.Count == 0},
			},
		},
		Above:   templ.Join(append(above, reading)...),
		Filters: ui.Fields{ui.SelectField("kind", "What differs", &kind, ui.Options(site.DifferenceKinds...))},
		Table:   siteview.Differences,
		Fetch: func(after page.Cursor, limit int) ([]site.Difference, error) {
			return sitedb.Differences(ctx, tx, c, kind, after.Int(), limit)
		},
		Cursor: func(d site.Difference) page.Cursor { return page.IntCursor(d.Position) },
	}.Show(ctx, tx, r)
}

func downloadRepairs(ctx context.Context, tx *db.Tx, r *page.Request) (templ.Component, error) {
	c, err := sitedb.Comparison(ctx, tx, r.ID("id"))
	if err != nil {
		return nil, err
	}
	sheet, _, err := sitedb.Repairs(ctx, tx, c, i18n.T(ctx, prisoner.Adjustments.Label()))
	if err != nil {
		return nil, err
	}
	return page.Spreadsheet(tx, sheet, export.XLSX)
}

func draftRepairs(ctx context.Context, tx *db.Tx, r *page.Request) (page.Form, error) {
	c, err := sitedb.Comparison(ctx, tx, r.ID("id"))
	title, against := i18n.Say(ctx, phrase.Say("Comparison of {0}", c.Day)), ledger.Shortfall
	return page.Form{
		Heading: ui.Heading{Title: "Draft an adjustment batch", Back: ui.Action{Label: "Differences from the old system", Href: siteview.ComparisonPath(c)}},
		Fields: ui.Fields{
			ui.TextField("title", "Title of the batch", &title),
			ui.SelectField("against", "House account", &against, ui.Options(prisoner.AgainstKinds...)),
		},
		Submit: "Make the draft",
		Run: func(key string) (page.Done, error) {
			b, err := sitedb.DraftRepairs(ctx, tx, key, c, title, against)
			return page.Success(prisonerview.BatchPath(b.ID), "The file has been read. Nothing is posted yet."), err
		},
	}, err
}
