package prisonerdb

import "bursar/db/reviewdb"

// Reviews are the kinds of review that this area asks for.
var Reviews = reviewdb.Desk{
	OrderReview.Handler(),
	EndOrderReview.Handler(),
	UnblockReview.Handler(),
	CashCapReview.Handler(),
	SettlementReview.Handler(),
	BatchReview.Handler(),
	BatchReversalReview.Handler(),
}
