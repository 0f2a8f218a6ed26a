package sitedb

import "bursar/db/reviewdb"

// Reviews are the kinds of review that this area asks for.
var Reviews = reviewdb.Desk{
	ruleReview.Handler(),
	ChannelReview.Handler(),
	addChannelReview.Handler(),
	exchangeReview.Handler(),
	InstitutionReview.Handler(),
	bankAccountReview.Handler(),
	dedicatedReview.Handler(),
	routeReview.Handler(),
	holderReview.Handler(),
	openingReview.Handler(),
	switchReview.Handler(),
}
