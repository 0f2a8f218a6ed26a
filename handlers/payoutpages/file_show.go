package payoutpages

import (
	"context"

	"github.com/a-h/templ"

	"bursar/db"
	"bursar/db/payoutdb"
	"bursar/domain/payout"
	"bursar/handlers/page"
	"bursar/views/payoutview"
)

func showFile(ctx context.Context, tx *db.Tx, r *page.Request) (templ.Component, error) {
	file, err := payoutdb.GetFile(ctx, tx, r.ID("id"))
	if err != nil {
		return nil, err
	}
	results, err := payoutdb.Results(ctx, tx, file.ID)
	if err != nil {
		return nil, err
	}
	subjects := db.Map(results, func(result payout.ResultFile) db.Subject { return payoutdb.AboutResult(result.ID) })
	events, err := page.Timeline(ctx, tx, append(subjects, payoutdb.AboutFile(file.ID))...)
	if err != nil {
		return nil, err
	}
	return payoutview.FilePage(file, results, events), nil
}

// downloadFile is a POST, so that no prefetch or followed link uses up the original.
func downloadFile(books *db.DB) func(*page.Request) error {
	return func(r *page.Request) error {
		file, err := db.Write(r.Context(), books, r.Actor, func(tx *db.Tx) (payout.Download, error) {
			return payoutdb.DownloadFile(r.Context(), tx, r.ID("id"))
		})
		if err != nil {
			return err
		}
		return r.Download(page.File{Name: file.Name, Data: file.Data})
	}
}
