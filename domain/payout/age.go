package payout

import (
	"time"

	"bursar/domain/money"
	"bursar/domain/phrase"
)

// AgeBand is the payouts in transit that are at least From old, and younger than
// the next band.
type AgeBand struct {
	Label  phrase.Text
	From   time.Duration
	Count  int
	Amount money.Amount
}

// AgeBands returns the empty bands, youngest first.
func AgeBands() []AgeBand {
	const day = 24 * time.Hour
	return []AgeBand{
		{Label: "Under 1 hour"}, {Label: "1 to 24 hours", From: time.Hour}, {Label: "1 to 3 days", From: day}, {Label: "Over 3 days", From: 3 * day},
	}
}
