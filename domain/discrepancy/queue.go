package discrepancy

import (
	"time"

	"bursar/domain/fault"
	"bursar/domain/money"
	"bursar/domain/phrase"
)

// CheckOpen refuses a discrepancy that has closed, and says how it did.
func (d Discrepancy) CheckOpen() error {
	if !d.IsOpen() {
		return fault.Conflict("discrepancy_closed", "Discrepancy {0} has closed in the meantime, so nothing was done. {1}", d.ID, d.Resolution)
	}
	return nil
}

// CheckUnchanged is CheckOpen for one that must also be as someone saw it.
func (d Discrepancy) CheckUnchanged(seen int) error {
	if err := d.CheckOpen(); err != nil || d.Version == seen {
		return err
	}
	return fault.Conflict("stale", "Discrepancy {0} has changed since you opened it, so nothing was done. Look at it again.", d.ID)
}

// LateAfter is how long a discrepancy may stay open before it is called late.
const LateAfter = 7 * 24 * time.Hour

// Grave reports whether money may be lost or the books cannot be trusted.
func (k Kind) Grave() bool {
	return k == PaidAfterRefund || k == PaidTwice || k == BrokenSeal || k == BooksInconsistent
}

// Order is how the queue is sorted. The zero value stands for Gravest.
type Order string

// The orders.
const (
	Gravest Order = "gravest"
	Oldest  Order = "oldest"
	Newest  Order = "newest"
	Largest Order = "largest"
)

// Label names the order for people.
func (o Order) Label() phrase.Text {
	return map[Order]phrase.Text{Gravest: "Most serious first", Oldest: "Oldest first", Newest: "Newest first", Largest: "Largest first"}[o]
}

// Listed is a discrepancy as the queue shows it.
type Listed struct {
	Discrepancy
	BankNumber string
	// InReview means that a remedy awaits review.
	InReview bool
}

// Tally sums up discrepancies. Gross leaves out the signs, so that two which cancel are still seen.
type Tally struct {
	Count                int
	Gross, Net, Unbooked money.Amount
}

// Group is the open discrepancies of one kind and owner that are late, or those that are not.
type Group struct {
	Kind  Kind
	Owner string
	Late  bool
	Count int
	Gross money.Amount
}

// Groups are all the open discrepancies.
type Groups []Group

// Sum adds up the chosen groups.
func (groups Groups) Sum(chosen func(Group) bool) (count int, gross money.Amount) {
	for _, group := range groups {
		if chosen(group) {
			count, gross = count+group.Count, gross+group.Gross
		}
	}
	return count, gross
}
