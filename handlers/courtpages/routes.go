// Package courtpages serves court orders: entering one, following it, paying the
// creditor and ending it.
package courtpages

import (
	"bursar/domain/access"
	"bursar/handlers/page"
)

// Register adds the routes.
func Register(router *page.Router) {
	router.Get("/court-orders", access.ReadBooks, list)
	router.Get("/court-orders/:id", access.ReadBooks, show)
	router.Form("/court-orders/:id/pay", access.PayOut, pay)
	router.Form("/court-orders/:id/end", access.ManageHolds, end)
	router.Get("/accounts/:number/court-orders", access.ReadBooks, listOfAccount)
	router.Form("/accounts/:number/court-orders/new", access.ManageHolds, open)

	page.Extend(router, access.ReadBooks, extendAccount)
	router.Today(access.PayOut, addToToday)
}
