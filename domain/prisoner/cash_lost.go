package prisoner

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"bursar/domain/calendar"
	"bursar/domain/fault"
	"bursar/domain/money"
	"bursar/domain/ref"
)

// ReceiptNumbering is how far receipts have got, in books that may have forgotten some.
type ReceiptNumbering struct {
	// Last is the last number given out.
	Last int64
	// Kept is the last receipt that the books had when the loss was found, and KeptAt its time.
	Kept   int64
	KeptAt time.Time
	// ConfirmedBy has said since the loss which number is the last on paper. Until then no receipt is issued.
	ConfirmedBy string
	Lost        []LostReceipt
}

// LostReceipt is a number that was given out in the time that the books lack.
type LostReceipt struct {
	No int64
	// Receipt, Amount, Prisoner and EnteredBy are set once it has been entered again.
	Receipt   ref.ID
	Amount    money.Amount
	Prisoner  string // number and name
	EnteredBy string
	// Reversed means that this entry has been taken back, so that nobody has the money.
	Reversed bool
	// VoidedBy says that no money stands behind it.
	VoidedBy, Reason string
}

// Entered reports whether the books have the receipt again, and it stands.
func (l LostReceipt) Entered() bool { return !l.Receipt.IsZero() && !l.Reversed }

// Open counts the lost receipts that are neither entered again nor void.
func (n ReceiptNumbering) Open() (count int) {
	for _, lost := range n.Lost {
		if !lost.Entered() && lost.VoidedBy == "" {
			count++
		}
	}
	return count
}

// AccountedFor reports whether the books have every receipt on paper, or know it to be void.
func (n ReceiptNumbering) AccountedFor() bool { return n.ConfirmedBy != "" && n.Open() == 0 }

// MaxLostReceipts bounds the numbers that one answer skips, so that a slip of the finger lists no millions.
const MaxLostReceipts = 1000

// CheckLastOnPaper refuses a number that cannot be the last receipt's.
func (n ReceiptNumbering) CheckLastOnPaper(no int64) error {
	switch {
	case no < n.Last:
		return fault.Invalid("invalid_receipt_number", "The books already go up to receipt {0}.", ReceiptNumber(n.Last)).On("last")
	case no > n.Last+MaxLostReceipts:
		return fault.Invalid("invalid_receipt_number", "That is over {0} receipts after {1}. If it is right, get there in several steps.", MaxLostReceipts, ReceiptNumber(n.Last)).On("last")
	}
	return nil
}

// CheckLost refuses a number that was not lost, or that stands in the books again.
func (n ReceiptNumbering) CheckLost(no int64) error {
	if !slices.ContainsFunc(n.Lost, func(lost LostReceipt) bool { return lost.No == no && !lost.Entered() }) {
		return errNotLost(no)
	}
	return nil
}

// CheckUnused refuses a number that cannot be entered again. One whose entry was reversed is used up.
func (n ReceiptNumbering) CheckUnused(no int64) error {
	if slices.ContainsFunc(n.Lost, func(lost LostReceipt) bool { return lost.No == no && lost.Reversed }) {
		return errNotLost(no)
	}
	return n.CheckLost(no)
}

func errNotLost(no int64) error {
	return fault.Conflict("receipt_not_lost", "Receipt {0} does not wait to be entered again.", ReceiptNumber(no))
}

// maxLostDays is how far back a lost receipt may be dated when no earlier one bounds it.
const maxLostDays = 366

// CheckLostDay refuses a day on which the lost receipt cannot have been issued. Numbers run in the
// order of time, and an accounting day may lag the calendar's by one.
func (n ReceiptNumbering) CheckLostDay(no int64, day, today calendar.Day, zone *time.Location) error {
	earliest := today - maxLostDays
	if !n.KeptAt.IsZero() && n.Kept < no {
		earliest = min(calendar.Of(n.KeptAt, zone)-1, today)
	}
	if day < earliest || day > today {
		return fault.Invalid("invalid_day", "Choose a day from {0} to {1}.", earliest, today).On("day")
	}
	return nil
}

// ParseReceiptNumber reads a receipt's number, with or without its letter and zeros.
func ParseReceiptNumber(text string) (int64, error) {
	no, err := strconv.ParseUint(strings.TrimPrefix(strings.ToUpper(text), "C"), 10, 32)
	if err != nil {
		return 0, fault.Invalid("invalid_receipt_number", "Type a receipt’s number, such as {0}.", ReceiptNumber(1)).On("last")
	}
	return int64(no), nil
}
