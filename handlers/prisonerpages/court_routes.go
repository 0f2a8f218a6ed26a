package prisonerpages

import (
	"bursar/domain/access"
	"bursar/handlers/page"
)

func registerOrders(router *page.Router) {
	router.Get("/court-orders", access.ReadBooks, listOrders)
	router.Get("/court-orders/:id", access.ReadBooks, showOrder)
	router.Form("/court-orders/:id/pay", access.PayOut, pay)
	router.Form("/court-orders/:id/end", access.ManageHolds, end)
	router.Get("/accounts/:number/court-orders", access.ReadBooks, listOfAccount)
	router.Form("/accounts/:number/court-orders/new", access.ManageHolds, open)

	page.Extend(router, access.ReadBooks, addOrdersToAccount)
	router.Today(access.PayOut, addOrdersToToday)
}
