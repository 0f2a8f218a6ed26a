package prisonerpages

import (
	"bursar/domain/access"
	"bursar/handlers/page"
)

func registerSettlements(router *page.Router) {
	router.Get("/accounts/:number/settle", access.ReadBooks, showStanding)
	router.Form("/accounts/:number/settle/:kind", access.PayOut, request)
	router.Get("/accounts/:number/settlement", access.ReadBooks, showPaper)
	router.Get("/closed-accounts", access.ReadBooks, listClosed)

	page.Extend(router, access.ReadBooks, addSettlementToAccount)
	router.Today(access.ReadBooks, addSettlementsToToday)
}
