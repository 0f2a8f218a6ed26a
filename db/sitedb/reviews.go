package sitedb

import "bursar/db/reviewdb"

// Reviews are the kinds of review that this area asks for.
var Reviews = reviewdb.Desk{
	RuleReview.Handler(),
	ChannelReview.Handler(),
	AddChannelReview.Handler(),
	ExchangeReview.Handler(),
	InstitutionReview.Handler(),
	BankAccountReview.Handler(),
	DedicatedReview.Handler(),
	RouteReview.Handler(),
	HolderReview.Handler(),
	OpeningReview.Handler(),
	SwitchReview.Handler(),
}
