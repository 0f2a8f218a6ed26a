package billdb

import "bursar/db/reviewdb"

// Reviews are the kinds of review that this area asks for.
var Reviews = reviewdb.Desk{
	BusinessReview.Handler(),
	WithdrawalReview.Handler(),
	UnflagReview.Handler(),
	CorrectionReview.Handler(),
	PaidReview.Handler(),
	PaidOtherwiseReview.Handler(),
}
