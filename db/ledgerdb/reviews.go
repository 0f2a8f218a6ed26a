package ledgerdb

import "bursar/db/reviewdb"

// Reviews are the kinds of review that this area asks for.
var Reviews = reviewdb.Desk{
	ReversalReview.Handler(),
	ReserveReview.Handler(),
	WriteOffReview.Handler(),
	unfreezeReview.Handler(),
}
