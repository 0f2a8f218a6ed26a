package server

import (
	"slices"

	"bursar/db/admindb"
	"bursar/db/billdb"
	"bursar/db/daydb"
	"bursar/db/evidencedb"
	"bursar/db/ledgerdb"
	"bursar/db/monitordb"
	"bursar/db/payoutdb"
	"bursar/db/prisonerdb"
	"bursar/db/reconciledb"
	"bursar/db/sitedb"
	"bursar/db/statementdb"
	"bursar/handlers/billpages"
	"bursar/handlers/daypages"
	"bursar/handlers/evidencepages"
	"bursar/handlers/page"
	"bursar/handlers/payoutpages"
	"bursar/handlers/prisonerpages"
	"bursar/handlers/reconcilepages"
	"bursar/handlers/reviewpages"
	"bursar/handlers/sitepages"
)

// Desk decides the reviews of every area.
var Desk = slices.Concat(
	ledgerdb.Reviews,
	prisonerdb.Reviews,
	payoutdb.Reviews,
	statementdb.Reviews,
	reconciledb.Reviews,
	billdb.Reviews,
	daydb.Reviews,
	evidencedb.Reviews,
	monitordb.Reviews,
	admindb.Reviews,
	sitedb.Reviews,
)

// Pages is what staff use. The areas' parts of a shared page, such as the home page, appear in this order.
func Pages(config page.Config) *page.Router {
	router := page.NewRouter(config)
	reviewpages.Register(router, Desk)
	page.RegisterLists(router)
	prisonerpages.Register(router)
	payoutpages.Register(router)
	reconcilepages.Register(router)
	billpages.Register(router)
	daypages.Register(router)
	evidencepages.Register(router)
	sitepages.Register(router)
	return router
}
