package payoutdb

import "bursar/db/reviewdb"

// Reviews are the kinds of review that this area asks for.
var Reviews = reviewdb.Desk{
	Review.Handler(),
	DuplicateReview.Handler(),
	ResultReview.Handler(),
	StopReview.Handler(),
	FailReview.Handler(),
}
