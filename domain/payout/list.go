package payout

import (
	"time"

	"bursar/domain/ledger"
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

const oneDay = 24 * time.Hour

// LateAfter is how long a payout may be in transit before it is late.
const LateAfter = oneDay

// Late reports whether the band's payouts have been in transit for over a day.
func (b AgeBand) Late() bool { return b.From >= LateAfter }

// AgeBands returns the empty bands, youngest first.
func AgeBands() []AgeBand {
	return []AgeBand{
		{Label: "Under 1 hour"}, {Label: "1 to 24 hours", From: time.Hour}, {Label: "1 to 3 days", From: oneDay}, {Label: "Over 3 days", From: 3 * oneDay},
	}
}

// Listed is a payout with the account that pays it.
type Listed struct {
	Payout
	Payer ledger.Account
	Age   time.Duration
}

// Troubles counts the stuck payouts, and the dead letters and possible duplicates among them.
type Troubles struct {
	Stuck         int
	StuckAmount   money.Amount
	Dead          int
	DeadAmount    money.Amount
	Suspect       int
	SuspectAmount money.Amount
}
