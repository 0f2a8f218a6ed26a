package reconcilepages

import (
	"context"
	"net/http"

	"bursar/db"
	"bursar/db/statementdb"
	"bursar/domain/access"
	"bursar/domain/ledger"
	"bursar/domain/match"
	"bursar/domain/review"
	"bursar/handlers/page"
	"bursar/views/prisonerview"
	"bursar/views/reconcileview"
	"bursar/views/reviewview"
	"bursar/views/ui"
)

// registerDeposits adds the area's routes, and its parts of other pages.
func registerDeposits(router *page.Router) {
	router.Get("/suspense", access.ReadBooks, listSuspense)
	router.Row(reconcileview.AssignPath, access.Reconcile, assignCredit)
	router.Get(reconcileview.SurePath, access.Reconcile, showSure)
	router.Handle(reconcileview.SurePath, access.Reconcile, func(r *page.Request) error { return takeSure(router.DB, r) }, http.MethodPost)
	router.Get(reconcileview.SureApprovePath, access.Review, showSureRequests)
	router.Handle(reconcileview.SureApprovePath, access.Review, func(r *page.Request) error { return approveSure(router.DB, r) }, http.MethodPost)
	router.Form("/suspense/refund", access.Reconcile, refundCredits)
	router.Get("/deposit-slips", access.ReadWing, printSlips)
	router.Get("/statements/rules", access.ReadBooks, listRules)
	router.Form("/statements/rules/new", access.Reconcile, addRule)
	router.Post("/statements/rules/:id/remove", access.Reconcile, removeRule)
	router.Get("/accounts/:number/payers", access.ReadBooks, showPayers)
	router.Form("/accounts/:number/payers/new", access.KeepRegister, addPayer)
	router.Post("/accounts/:number/payers/:id/remove", access.KeepRegister, removePayer)
	router.Form("/accounts/:number/sub-accounts/new", access.KeepRegister, addSubAccount)
	router.Post("/accounts/:number/sub-accounts/:id/remove", access.KeepRegister, removeSubAccount)
	router.Get("/payer-lists", access.ReadBooks, listPayerLists)
	router.Form("/payer-lists/new", access.KeepRegister, uploadPayers).Limit(match.MaxPayerBytes)
	router.Get("/payer-lists/template", access.KeepRegister, payerTemplate)
	router.Get("/payer-lists/:id", access.ReadBooks, showPayerList)
	router.Form("/payer-lists/:id/submit", access.KeepRegister, submitPayers)

	router.Count("/suspense", access.ReadBooks, statementdb.CountInSuspense)
	router.Today(access.Review, addSureToToday)
	page.Extend(router, access.ReadBooks, func(_ context.Context, _ *db.Tx, account ledger.Account, extras *ui.Extras) error {
		if account.Kind == ledger.Prisoner {
			extras.Tabs = append(extras.Tabs, ui.Tab{Label: "Payers", Href: prisonerview.AccountPath(account, "payers")})
		}
		return nil
	})
}

func sentForReview(to string, requested review.Review) page.Done {
	return page.Success(to, "Sent for review: {0}", requested.Title).Link("See the request", reviewview.Path(requested))
}
