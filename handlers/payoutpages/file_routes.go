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
	"bursar/domain/phrase"
	"bursar/handlers/page"
	"bursar/views/payoutview"
	"bursar/views/ui"
)

// maxTodayFiles bounds the home page's work, far above what a site leaves unsettled.
const maxTodayFiles = 1000

// registerFiles adds the routes, and the file channel's part of other pages.
func registerFiles(router *page.Router) {
	router.Get("/payout-files", access.ReadBooks, list)
	router.Form("/payout-files/new/:number", access.PayOut, export)
	router.Get("/payout-files/:id", access.ReadBooks, showFile)
	router.Handle("/payout-files/:id/download", access.PayOut, download(router.DB), http.MethodPost)
	router.Form("/payout-files/:id/result", access.PayOut, upload).Limit(payout.MaxResultBytes)
	resultLists.Register(router)
	router.Get("/payout-files/results/:id", access.ReadBooks, preview).ReadsFile()
	router.Get("/payout-files/results/:id/original", access.ReadBooks, original)
	router.Post("/payout-files/results/:id/apply", access.PayOut, apply).ReadsFile()
	router.Today(access.PayOut, addFilesToToday)
	page.Extend(router, access.ReadBooks, addToTransaction)
}

func addFilesToToday(ctx context.Context, tx *db.Tx, work *ui.Work) error {
	waiting, err := payoutdb.ListExportable(ctx, tx)
	if err != nil {
		return err
	}
	ready := ui.Task{What: phrase.Say("Approved payouts to export for the bank"), Href: payoutview.FilesPath}
	for _, bank := range waiting {
		ready.Count, ready.Amount = ready.Count+bank.Count, ready.Amount+bank.Total
	}
	open := ui.Href(payoutview.FilesPath, "show", string(unsettled))
	var (
		untaken  = ui.Task{What: phrase.Say("Payout files that nobody has downloaded"), Href: open}
		withBank = ui.Task{What: phrase.Say("Payout files that await the bank’s result"), Href: open}
		late     = ui.Task{What: phrase.Say("Payout files with no result in time"), Href: open}
	)
	files, err := payoutdb.Files(ctx, tx, true, 0, maxTodayFiles)
	for _, file := range files {
		task := &withBank
		if file.Unknown > 0 {
			task = &late
		} else if file.Downloads == 0 {
			task = &untaken
		}
		task.Count, task.Amount = task.Count+1, task.Amount+file.InTransit
	}
	work.Awaiting, work.Late = append(work.Awaiting, ready, untaken, withBank), append(work.Late, late)
	return err
}

func addToTransaction(ctx context.Context, tx *db.Tx, t ledger.Transaction, extras *ui.Extras) error {
	if t.Kind != ledger.KindPayout {
		return nil
	}
	file, err := payoutdb.FileOf(ctx, tx, t.ID)
	if errors.Is(err, db.ErrNotFound) {
		return nil
	}
	extras.Facts = append(extras.Facts, payoutview.FileLink(file))
	return err
}
