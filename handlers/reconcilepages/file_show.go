package reconcilepages

import (
	"context"

	"github.com/a-h/templ"

	"bursar/db"
	"bursar/db/ledgerdb"
	"bursar/db/reconciledb"
	"bursar/domain/reconcile"
	"bursar/handlers/page"
	"bursar/views/reconcileview"
	"bursar/views/ui"
)

func listFiles(ctx context.Context, tx *db.Tx, r *page.Request) (templ.Component, error) {
	var (
		bank  string
		state reconcile.FileState
	)
	banks, err := ledgerdb.BankAccounts(ctx, tx)
	if err != nil {
		return nil, err
	}
	tabs, err := statementTabs(ctx, tx)
	if err != nil {
		return nil, err
	}
	return page.List[reconcile.File]{
		Heading: ui.Heading{Title: "Statements", Actions: []ui.Action{reconcileview.ImportAction}},
		Above:   tabs,
		Filters: ui.Fields{bankField(banks, &bank), ui.SelectField("state", "State", &state, ui.Options(reconcile.FileImported, reconcile.FilePreviewed, reconcile.FileRefused))},
		Table:   reconcileview.Files,
		Fetch: func(after page.Cursor, limit int) ([]reconcile.File, error) {
			return reconciledb.Files(ctx, tx, bank, state, after.Int(), limit)
		},
		Cursor: func(f reconcile.File) page.Cursor { return page.IntCursor(f.ID) },
	}.Show(ctx, tx, r)
}

func showFile(ctx context.Context, tx *db.Tx, r *page.Request) (templ.Component, error) {
	file, err := reconciledb.GetFile(ctx, tx, r.Int("id"))
	if err != nil {
		return nil, err
	}
	events, err := page.Timeline(ctx, tx, reconciledb.AboutFile(file.ID))
	if err != nil {
		return nil, err
	}
	return reconcileview.FilePage(file, events), nil
}

func downloadFile(ctx context.Context, tx *db.Tx, r *page.Request) (templ.Component, error) {
	file, err := reconciledb.GetFile(ctx, tx, r.Int("id"))
	if err != nil {
		return nil, err
	}
	data, err := reconciledb.FileContent(ctx, tx, file.ID)
	if err != nil {
		return nil, err
	}
	return page.File{Name: file.Name, Data: data}, nil
}
