package reconcilepages

import (
	"net/http"

	"bursar/db/discrepancydb"
	"bursar/domain/access"
	"bursar/domain/review"
	"bursar/handlers/page"
	"bursar/views/reconcileview"
)

// registerRuns adds the pages, and their parts of the home page and of other records' pages.
func registerRuns(router *page.Router) {
	const (
		overview = reconcileview.OverviewPath
		queue    = reconcileview.QueuePath
		receipts = reconcileview.ReceiptsPath
	)
	router.Get(overview, access.ReadBooks, showOverview)
	router.Handle(overview+"/run", access.Reconcile, func(r *page.Request) error { return runNow(router.DB, r) }, http.MethodPost)
	router.Get(reconcileview.RunsPath, access.ReadBooks, listRuns)
	router.Get(reconcileview.RunsPath+"/:id", access.ReadBooks, showRun)

	router.Get(queue, access.ReadBooks, listDiscrepancies)
	router.Get(queue+"/:id", access.ReadBooks, showDiscrepancy)
	router.Form(queue+"/:id/attach", access.Reconcile, attachDocument).Limit(review.MaxAttachmentBytes)
	router.Post(queue+"/take", access.Reconcile, takeDiscrepancies)
	router.Form(queue+"/assign", access.Reconcile, assignDiscrepancy)
	router.Form(queue+"/comment", access.Reconcile, addComment)
	router.Form(queue+"/remedy/:remedy", access.Reconcile, requestRemedy)
	router.Row(queue+"/:id/remedy/:remedy", access.Reconcile, remedyRow)

	router.Get(receipts, access.ReadBooks, listReceipts)
	router.Form(receipts+"/new", access.Reconcile, expectReceipt)
	router.Get(receipts+"/:id", access.ReadBooks, showReceipt)
	router.Form(receipts+"/:id/cancel", access.Reconcile, cancelReceipt)

	router.Count(queue, access.ReadBooks, discrepancydb.CountQueued)
	router.Today(access.ReadBooks, addDiscrepanciesToToday)
	page.Extend(router, access.ReadBooks, addToTransaction)
	page.Extend(router, access.ReadBooks, addToAccount)
	page.Extend(router, access.ReadBooks, addToLine)
	page.Extend(router, access.ReadBooks, addToBankAccount)
}
