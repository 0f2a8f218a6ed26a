package evidencepages

import (
	"bursar/domain/review"
	"bursar/handlers/page"
	"bursar/views/reviewview"
)

// sentForReview answers a form with the review that it asked for.
func sentForReview(asked review.Review, err error) (page.Done, error) {
	if err != nil {
		return page.Done{}, err
	}
	return page.Success(reviewview.Path(asked), "Sent for review: {0}", asked.Title), nil
}
