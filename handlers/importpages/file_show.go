package importpages

import (
	"context"

	"github.com/a-h/templ"

	"bursar/db"
	"bursar/db/importdb"
	"bursar/db/ledgerdb"
	"bursar/domain/statement/intake"
	"bursar/handlers/matchpages"
	"bursar/handlers/page"
	"bursar/views/statementview"
	"bursar/views/ui"
)

func listFiles(ctx context.Context, tx *db.Tx, r *page.Request) (templ.Component, error) {
	var (
		bank  string
		state intake.State
	)
	banks, err := ledgerdb.BankAccounts(ctx, tx)
	if err != nil {
		return nil, err
	}
	tabs, err := matchpages.Tabs(ctx, tx)
	if err != nil {
		return nil, err
	}
	return page.List[intake.File]{
		Heading: ui.Heading{Title: "Statements", Actions: []ui.Action{statementview.Import}},
		Above:   tabs,
		Filters: ui.Fields{bankField(banks, &bank), ui.SelectField("state", "State", &state, ui.Options(intake.Imported, intake.Previewed, intake.Refused))},
		Table:   statementview.Files,
		Fetch: func(after page.Cursor, limit int) ([]intake.File, error) {
			return importdb.List(ctx, tx, bank, state, after.Int(), limit)
		},
		Cursor: func(f intake.File) page.Cursor { return page.IntCursor(f.ID) },
	}.Show(ctx, tx, r)
}

func showFile(ctx context.Context, tx *db.Tx, r *page.Request) (templ.Component, error) {
	file, err := importdb.Get(ctx, tx, r.Int("id"))
	if err != nil {
		return nil, err
	}
	events, err := page.Timeline(ctx, tx, importdb.About(file.ID))
	return statementview.FilePage(file, events), err
}

func download(ctx context.Context, tx *db.Tx, r *page.Request) (templ.Component, error) {
	file, err := importdb.Get(ctx, tx, r.Int("id"))
	if err != nil {
		return nil, err
	}
	data, err := importdb.Content(ctx, tx, file.ID)
	return page.File{Name: file.Name, Data: data}, err
}
