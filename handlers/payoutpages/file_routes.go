package payoutpages

import (
	"context"
	"errors"
	"net/http"

	"bursar/db"
	"bursar/db/payoutdb"
	"bursar/domain/access"
	"bursar/domain/ledger"
	"bursar/domain/payout"
	"bursar/handlers/page"
	"bursar/views/payoutview"
	"bursar/views/ui"
)

// maxTodayFiles bounds the home page's work, far above what a site leaves unsettled.
const maxTodayFiles = 1000

// registerFiles adds the routes, and the file channel's part of other pages.
func registerFiles(router *page.Router) {
	router.Get("/payout-files", access.ReadBooks, listFiles)
	router.Form("/payout-files/new/:number", access.PayOut, exportFile)
	router.Get("/payout-files/:id", access.ReadBooks, showFile)
	router.Handle("/payout-files/:id/download", access.PayOut, downloadFile(router.DB), http.MethodPost)
	router.Form("/payout-files/:id/result", access.PayOut, uploadResult).Limit(payout.MaxResultBytes)
	resultLists.Register(router)
	router.Get("/payout-files/results/:id", access.ReadBooks, previewResult).ReadsFile()
	router.Get("/payout-files/results/:id/original", access.ReadBooks, downloadResult)
	router.Post("/payout-files/results/:id/apply", access.PayOut, applyResult).ReadsFile()
	router.Today(access.PayOut, addFilesToToday)
	page.Extend(router, access.ReadBooks, addFileToTransaction)
}

func addFilesToToday(ctx context.Context, tx *db.Tx, work *ui.Work) error {
	waiting, err := payoutdb.ListExportable(ctx, tx)
	if err != nil {
		return err
	}
	unsettled, err := payoutdb.Files(ctx, tx, true, 0, maxTodayFiles)
	if err != nil {
		return err
	}
	payoutview.AddFilesToToday(work, waiting, unsettled)
	return nil
}

func addFileToTransaction(ctx context.Context, tx *db.Tx, t ledger.Transaction, extras *ui.Extras) error {
	if t.Kind != ledger.KindPayout {
		return nil
	}
	file, err := payoutdb.FileOf(ctx, tx, t.ID)
	if errors.Is(err, db.ErrNotFound) {
		return nil
	}
	if err != nil {
		return err
	}
	extras.Facts = append(extras.Facts, payoutview.FileLink(file))
	return nil
}
