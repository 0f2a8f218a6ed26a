package billdb

import "bursar/db/reviewdb"

// Reviews are the kinds of review that this area asks for.
var Reviews = reviewdb.Desk{
	BusinessReview.Handler(),
	withdrawalReview.Handler(),
	unflagReview.Handler(),
	correctionReview.Handler(),
	paidReview.Handler(),
	paidOtherwiseReview.Handler(),
}
