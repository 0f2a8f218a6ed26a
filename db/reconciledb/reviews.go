package reconciledb

import "bursar/db/reviewdb"

// Reviews are the kinds of review that this area asks for.
var Reviews = reviewdb.Desk{
	RemedyReview.Handler(),
	WithdrawalReview.Handler(),
	MatchReview.Handler(),
	ClearingReview.Handler(),
	LineRuleReview.Handler(),
	SubAccountReview.Handler(),
}
