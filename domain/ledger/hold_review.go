package ledger

import (
	"bursar/domain/fault"
	"bursar/domain/money"
)

// CheckReviewed refuses a release by staff that needs a second person and has not had one. The book
// itself allows it, since such a hold also lapses with no review.
func (o Release) CheckReviewed(hold Hold) error {
	if !o.Waive && hold.Reason.MayBeCourts() {
		return fault.Invalid("invalid_hold", "Releasing a court’s freeze needs a review.")
	}
	return nil
}

// CheckWriteOff refuses to give up more of a debt than the reviewer was shown.
func (h Hold) CheckWriteOff(shown money.Amount) error {
	if h.Wanted > shown {
		return fault.Conflict("stale", "The debt has grown since, and is now {0}. Reject this request, and have it made again.", h.Wanted)
	}
	return nil
}

// CheckRelease refuses to free more than the reviewer was shown. An amount of zero ends the whole hold.
func (h Hold) CheckRelease(amount, shown money.Amount) error {
	if amount == 0 && h.Held() > shown {
		return fault.Conflict("stale", "The order has collected more since, and now holds {0}. Reject this request, and have it made again.", h.Held())
	}
	return nil
}
