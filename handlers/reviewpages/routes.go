// Package reviewpages serves the review inbox, which is the same for every kind of review.
package reviewpages

import (
	"slices"

	"bursar/db"
	"bursar/db/reviewdesk"
	"bursar/domain/access"
	"bursar/domain/review"
	"bursar/handlers/page"
	"bursar/views/reviewview"
)

// Register adds the routes. Who may decide a review depends on its kind and its
// maker, so the review itself checks that.
func Register(router *page.Router) {
	router.Get("/reviews", access.ReadReviews, showInbox)
	router.Get("/reviews/history", access.ReadReviews, showHistory)
	router.Get("/reviews/:id", access.ReadReviews, showReview)
	router.Post("/reviews/:id/approve", access.ReadReviews, approveOne)
	router.Form("/reviews/approve", access.ReadReviews, approval.form)
	router.Form("/reviews/reject", access.ReadReviews, rejection.form)
	router.Form("/reviews/withdraw", access.ReadReviews, withdrawal.form)
	router.Count("/reviews", access.ReadReviews, countAwaiting)
	router.Today(access.ReadReviews, addToToday)
}

func requestFor(tx *db.Tx, found review.Review) reviewview.Request {
	kind := reviewdesk.Desk.Kind(found.Kind)
	return reviewview.Request{
		Review: found, KindLabel: kind.Label, Own: found.Maker == tx.Actor.Ref, Shaped: slices.Contains(found.Shapers, tx.Actor.Ref),
		Decidable: found.MayDecide(tx.Actor, kind.Permission) == nil,
	}
}
