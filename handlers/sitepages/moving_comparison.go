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

var comparisonUploads = page.ListKind[calendar.Day]{
	Name: admindb.ComparisonList, Needs: access.Reconcile,
	Form:   func(day calendar.Day) string { return ui.Href("/moving/comparisons/new", "day", day.String()) },
	About:  func(id ref.ID) db.Subject { return db.About("comparison", id) },
	Layout: page.FixedLayout[calendar.Day](admindb.ListLayout{Kind: admindb.ComparisonList, Schema: site.BalanceSchema}),
	Accept: func(ctx context.Context, tx *db.Tx, _ string, u admindb.Upload[calendar.Day]) (page.Done, error) {
		c, err := sitedb.Compare(ctx, tx, u.ID, sitedb.OldBalances{Day: u.Terms, Name: u.Name, Data: u.Data, Options: u.Options})
		if err != nil {
			return page.Done{}, err
		}
		return page.Success(siteview.ComparisonPath(c), "Balances of {0} compared: {1|difference|differences}.", c.Day, c.Differing), nil
	},
}

func uploadComparison(ctx context.Context, tx *db.Tx, _ *page.Request) (page.Form, error) {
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
			return comparisonUploads.Receive(ctx, tx, key, day, sent)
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
	reading, err := comparisonUploads.Panel(ctx, tx, c.ID, true)
	if err != nil {
		return nil, err
	}
	_, repairs, err := sitedb.Repairs(ctx, tx, c, "")
	shown := siteview.Comparison{Comparison: c, Repairs: repairs}
	if refusal, refused := fault.As(err); refused {
		shown.NoRepairs = refusal.Message
	} else if err != nil {
		return nil, err
	}
	var kind site.DifferenceKind
	return page.List[site.Difference]{
		Heading: shown.Heading(),
		Above:   templ.Join(shown.Summary(), reading),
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
	if err != nil {
		return page.Form{}, err
	}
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
			if err != nil {
				return page.Done{}, err
			}
			return page.Success(prisonerview.BatchPath(b.ID), "The file has been read. Nothing is posted yet."), nil
		},
	}, nil
}
