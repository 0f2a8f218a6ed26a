package batchpages

import (
	"context"

	"github.com/a-h/templ"

	"bursar/db"
	"bursar/db/batchdb"
	"bursar/db/ledgerdb"
	"bursar/db/listdb"
	"bursar/domain/access"
	"bursar/domain/batch"
	"bursar/domain/export"
	"bursar/domain/ledger"
	"bursar/domain/phrase"
	"bursar/domain/table"
	"bursar/handlers/listpages"
	"bursar/handlers/page"
	"bursar/views/batchview"
	"bursar/views/ui"
)

var leads = map[batch.Kind]phrase.Text{
	batch.Wages:       "Wages are paid from the payroll account into labour.",
	batch.Allowances:  "Allowances are paid from the payroll account into personal.",
	batch.Charges:     "Charges go to their category’s house account, and count towards the monthly limit unless their category is exempt.",
	batch.Adjustments: "An amount above zero is given to the prisoner, and one below zero is taken.",
}

func kindOf(r *page.Request) batch.Kind {
	if kind := batch.Kind(r.Query("kind")); kind.Label() != "" {
		return kind
	}
	return batch.Wages
}

func controlFields(control *batch.Sum) ui.Fields {
	return ui.Fields{
		ui.NumberField("count", "Control count", &control.Count).Hint("The number of rows, from the signed paper that came with the file."),
		ui.SignedMoneyField("total", "Control total", &control.Total),
	}
}

// batchForm is what the upload form asks besides the file.
type batchForm struct {
	Terms   batch.Terms `json:"terms"`
	Control batch.Sum   `json:"control"`
}

var lists = listpages.Kind[batchForm]{
	Name: listdb.Batch, Needs: access.PostBatches, About: batchdb.About, Withdraw: batchdb.Discard,
	Form: func(form batchForm) string { return ui.Href("/batches/new", "kind", string(form.Terms.Kind)) },
	Layout: func(_ context.Context, _ *db.Tx, form batchForm) (listdb.Layout, error) {
		return listdb.Layout{Kind: listdb.Batch + "/" + string(form.Terms.Kind), Schema: batch.Schema(form.Terms.Kind)}, nil
	},
	Report: func(tx *db.Tx, u listdb.Upload[batchForm]) (table.Report, error) {
		list, err := batch.Read(u.Data, u.Terms.Terms, tx.Settings, u.Options)
		return list.Reading, err
	},
	Accept: func(ctx context.Context, tx *db.Tx, key string, u listdb.Upload[batchForm]) (page.Done, error) {
		b, err := batchdb.Upload(ctx, tx, key, batchdb.File{Terms: u.Terms.Terms, Control: u.Terms.Control, Name: u.Name, Data: u.Data, Options: u.Options})
		to := batchview.Path(b.ID)
		if b.Bad.Count > 0 {
			to = ui.Href(to, "show", string(batchdb.ShowBad))
		}
		return page.Success(to, "The file has been read. Nothing is posted yet."), err
	},
}

func upload(ctx context.Context, tx *db.Tx, r *page.Request) (page.Form, error) {
	var (
		sent   ui.Upload
		period string
	)
	file := batchdb.File{Terms: batch.Terms{Kind: kindOf(r)}}
	fields := ui.Fields{ui.TextField("title", "Title of the batch", &file.Title).Hint("It is the memo of every row that has none.")}
	fields = append(fields, ui.TextField("period", "For the month", &period).Optional().
		Hint("Like 2026-03. Left empty, it is the month of posting. Rows that another batch has for that month are left out."))
	if file.Kind == batch.Charges {
		fields = append(fields, ui.SelectField("category", "Category", &file.Category, ui.OptionsOf(tx.Settings.Categories.Named(), tx.Settings.Categories.Choice)).
			Optional().Hint("For rows that name none. Left empty, they are canteen goods."))
	}
	if file.Kind == batch.Adjustments {
		fields = append(fields, ui.SelectField("against", "House account", &file.Against, ui.Options(batch.AgainstKinds...)))
	}
	fields = append(append(fields, controlFields(&file.Control)...),
		ui.FileField("file", "File", &sent).Hint("XLSX or CSV, with up to {0} rows.", batch.MaxLines))
	return page.Form{
		Heading: ui.Heading{
			Title: "New batch", Lead: phrase.Say(leads[file.Kind]), Back: ui.Action{Label: "Batches", Href: "/batches"},
			Actions: []ui.Action{{Label: "Download the template", Href: ui.Href("/batches/template", "kind", string(file.Kind))}},
		},
		Above: ui.Tabs(db.Map(batch.Kinds, func(kind batch.Kind) ui.Tab {
			return ui.Tab{Label: kind.Label(), Href: ui.Href("/batches/new", "kind", string(kind)), Current: kind == file.Kind}
		})...),
		Fields: fields,
		Submit: "Check the file",
		Run: func(key string) (_ page.Done, err error) {
			if file.Period, err = batch.ParsePeriod(period); err != nil {
				return page.Done{}, err
			}
			return lists.Receive(ctx, tx, key, batchForm{file.Terms, file.Control}, sent)
		},
	}, nil
}

// template lists everyone present for wages and allowances, so that only amounts are left to fill in.
func template(ctx context.Context, tx *db.Tx, r *page.Request) (templ.Component, error) {
	kind := kindOf(r)
	var present []ledger.Account
	if kind == batch.Wages || kind == batch.Allowances {
		var err error
		present, err = ledgerdb.PresentByWing(ctx, tx, batch.MaxLines)
		if err != nil {
			return nil, err
		}
	}
	lines := db.Map(present, func(a ledger.Account) batch.Line { return batch.Line{Number: a.Number, Name: a.Name} })
	return page.Spreadsheet(tx, batchview.Template(kind).Sheet(ctx, lines), export.XLSX)
}

func rejects(ctx context.Context, tx *db.Tx, r *page.Request) (templ.Component, error) {
	b, err := batchdb.Get(ctx, tx, r.ID("id"))
	if err != nil {
		return nil, err
	}
	lines, err := batchdb.Lines(ctx, tx, b.ID, batchdb.LineFilter{Show: batchdb.ShowRejects}, 0, batch.MaxLines)
	if err != nil {
		return nil, err
	}
	return page.Spreadsheet(tx, batchview.Rejects(ctx, b, tx.Settings.Categories, lines).Sheet(ctx, batch.ByItem(lines)), export.XLSX)
}
