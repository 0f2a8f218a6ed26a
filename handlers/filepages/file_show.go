package filepages

import (
	"context"

	"github.com/a-h/templ"

	"bursar/db"
	"bursar/db/filedb"
	"bursar/domain/payoutfile"
	"bursar/handlers/page"
	"bursar/views/fileview"
)

func show(ctx context.Context, tx *db.Tx, r *page.Request) (templ.Component, error) {
	file, err := filedb.Get(ctx, tx, r.ID("id"))
	if err != nil {
		return nil, err
	}
	results, err := filedb.Results(ctx, tx, file.ID)
	if err != nil {
		return nil, err
	}
	subjects := db.Map(results, func(result payoutfile.Result) db.Subject { return filedb.AboutResult(result.ID) })
	events, err := page.Timeline(ctx, tx, append(subjects, filedb.About(file.ID))...)
	return fileview.Page(file, results, events), err
}

// download is a POST, so that no prefetch or followed link uses up the original.
func download(books *db.DB) func(*page.Request) error {
	return func(r *page.Request) error {
		taken, err := db.Write(r.Context(), books, r.Actor, func(tx *db.Tx) (payoutfile.Download, error) {
			return filedb.Download(r.Context(), tx, r.ID("id"))
		})
		if err != nil {
			return err
		}
		return r.Download(page.File{Name: taken.Name, Data: taken.Data})
	}
}
