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

// Limits on the documents of one discrepancy.
const (
	MaxDocuments     = 20
	MaxDocumentBytes = 10 << 20
	maxNameLength    = 200
)

// CheckDocument refuses a document that cannot be added to so many that are attached.
func CheckDocument(name string, bytes, attached int) error {
	if err := fault.RequireText("document", name, maxNameLength); err != nil {
		return err
	}
	switch {
	case bytes == 0 || bytes > MaxDocumentBytes:
		return fault.Invalid("invalid_document", "A document may not be empty, or larger than {0} MB.", MaxDocumentBytes>>20).On("document")
	case attached >= MaxDocuments:
		return fault.TooLarge("too_many_documents", "A discrepancy holds at most {0} documents.", MaxDocuments).On("document")
	}
	return nil
}

// Document is a file that someone attached as evidence.
type Document struct {
	ID          int64
	Discrepancy ID
	Name        string
	SHA256      string
	Size        int64
	AddedBy     string
	AddedAt     time.Time
}
