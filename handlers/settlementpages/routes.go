// Package settlementpages serves release, death and transfer, and the money that is
// left on closed accounts.
package settlementpages

import (
	"bursar/domain/access"
	"bursar/handlers/page"
)

// Register adds the routes.
func Register(router *page.Router) {
	router.Get("/accounts/:number/settle", access.ReadBooks, showStanding)
	router.Form("/accounts/:number/settle/:kind", access.PayOut, request)
	router.Get("/accounts/:number/settlement", access.ReadBooks, showPaper)
	router.Get("/closed-accounts", access.ReadBooks, listClosed)

	page.Extend(router, access.ReadBooks, extendAccount)
	router.Today(access.ReadBooks, addToToday)
}
