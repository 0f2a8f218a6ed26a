package statementdb

import "bursar/db/reviewdb"

// Reviews are the kinds of review that this area asks for.
var Reviews = reviewdb.Desk{
	cancelReceiptReview.Handler(),
	receiptReview.Handler(),
}
