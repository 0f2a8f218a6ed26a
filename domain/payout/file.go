package payout

import (
	"strings"
	"time"

	"bursar/domain/calendar"
	"bursar/domain/ledger"
	"bursar/domain/money"
	"bursar/domain/ref"
)

// FileSummary is a batch of payouts that has been exported, without its lines.
type FileSummary struct {
	ID          ref.ID
	No          int64 // its place in the list
	BankAccount ledger.BankAccountID
	From        string // that bank account's number
	Day         calendar.Day
	Count       int
	Total       money.Amount
	ExportedBy  string
	ExportedAt  time.Time
	Downloads   int

	// How its payouts stand. Unknown are those of the unsettled that have timed out.
	Paid, Failed, Unknown int
	InTransit             money.Amount
}

// Number is what people and the file's name call it: P261225-7F3A9C.
func (s FileSummary) Number() string {
	return "P" + s.Day.Start(time.UTC).Format("060102") + "-" + strings.ToUpper(s.ID.Short()[:6])
}

// Unsettled counts the payouts that have not ended.
func (s FileSummary) Unsettled() int { return s.Count - s.Paid - s.Failed }

// File is a batch with its lines.
type File struct {
	FileSummary
	Layout Layout
	Lines  []FileLine
	// Broken means that a seal does not fit, of the batch or of one of its payouts.
	Broken bool
	// Restored means that the database has been restored since the export, and so may have forgotten a download.
	Restored bool
}

// FileLine is one payout of a file.
type FileLine struct {
	Payout
	Position int // from 1
	// Review is the pending review of the bank's report that it failed, if there is one.
	Review ref.ID
}

// Reference is what names a payout to the bank. Its letters keep a spreadsheet
// from taking it for a number.
func Reference(id ref.ID) string { return referencePrefix + strings.ToUpper(id.Short()) }

const referencePrefix = "PO"

// Exportable is a bank account with payouts that are ready for a file.
type Exportable struct {
	Number, Bank string
	Count        int
	Total        money.Amount
}

// FileQueue is the payouts that a bank account's next file would take.
type FileQueue struct {
	From    ledger.BankAccount
	Channel Channel
	Payouts []Payout
	// More means that others are ready too, but would make the file too long.
	More bool
}

// Total is what they come to.
func (q FileQueue) Total() (total money.Amount) {
	for _, p := range q.Payouts {
		total += p.Amount
	}
	return total
}

// ResultFile is a file that the bank gave back.
type ResultFile struct {
	ID         ref.ID
	File       ref.ID
	Name       string
	UploadedBy string
	UploadedAt time.Time
	AppliedAt  *time.Time
}
