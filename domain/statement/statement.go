package statement

import (
	"fmt"
	"time"

	"bursar/domain/calendar"
	"bursar/domain/fault"
	"bursar/domain/money"
)

// The most that one file may hold.
const (
	MaxLines      = 500_000
	MaxStatements = 50_000
)

// CheckCounts refuses a file as soon as it is past a limit.
func CheckCounts(statements, lines int) error {
	if lines > MaxLines {
		return fault.TooLarge("too_many_lines", "The file has more than 500,000 lines. Export a shorter period.")
	}
	if statements > MaxStatements {
		return fault.TooLarge("too_many_statements", "The file has more than 50,000 statements. Export a shorter period.")
	}
	return nil
}

// Statement is what a bank reports about one account over one period. What the
// source does not say is left zero or nil.
type Statement struct {
	Account  string // as the bank wrote it, less spaces; it may be masked, as 1234****9876
	Currency string // ISO 4217

	// Opening and Closing are the balances that the source states, or else those
	// that follow from running balances that add up.
	Opening, Closing *money.Amount
	From, To         calendar.Day // the period, where the source states one
	// OpenedOn and ClosedOn are the dates that the two balances bear, if any.
	OpenedOn, ClosedOn calendar.Day
	// StartsMidDay and EndsMidDay mean that it has only part of its first or last day.
	StartsMidDay, EndsMidDay bool
	// LaterPage and MorePages mean that pages come before or after it, so that on
	// that side it reaches only as far as its lines.
	LaterPage, MorePages bool

	Lines    []Line // booked lines only, oldest first
	Warnings []Warning
	// Unsigned is set where no amount has a sign or a mark, and so a line counts as
	// money in unless balances show otherwise.
	Unsigned Unsigned
}

// Unsigned says which lines are read as money in for lack of anything to go by.
type Unsigned int

// The cases.
const (
	NoneUnsigned  Unsigned = iota
	FirstUnsigned          // running balances bear out the others
	AllUnsigned
)

// Line is one movement as the bank reports it.
type Line struct {
	BookedOn calendar.Day
	// UTCOffset is that of the bank's clock, in seconds. Zero stands for the site's zone.
	UTCOffset int32
	Time      TimeOfDay
	Amount    money.Amount  // money in is positive; a bank may report 0.00
	Balance   *money.Amount // the running balance after the line

	Serial     string // the bank's own number; a filler such as zeros is dropped
	Name       string // the other party
	Account    string // the other party's account
	SubAccount string // the bank's sub-account of our account
	Memo       string // every free-text field, joined by a space
	Summary    string // the part of Memo that is surely the bank's own, where the file keeps that apart
	Reference  string // the payer's end-to-end reference

	Reversal bool // the bank marked it as a reversal or a return; Amount is as it moved
	Row      int  // the row of a table, or the line of a text or XML file, from 1
}

// TimeOfDay is a time on the bank's clock. The zero value means that the bank
// gave none.
type TimeOfDay struct {
	SinceMidnight time.Duration
	Precision     time.Duration // time.Minute or time.Second
}

// IsZero reports whether the bank gave no time.
func (t TimeOfDay) IsZero() bool { return t.Precision == 0 }

// String returns "09:30", "09:30:15" or "".
func (t TimeOfDay) String() string {
	if t.IsZero() {
		return ""
	}
	seconds := int(t.SinceMidnight / time.Second)
	text := fmt.Sprintf("%02d:%02d", seconds/3600, seconds/60%60)
	if t.Precision < time.Minute {
		text += fmt.Sprintf(":%02d", seconds%60)
	}
	return text
}

// EndsDay reports whether a period that ends at this time has all of its last day.
func (t TimeOfDay) EndsDay() bool { return t.IsZero() || t.SinceMidnight >= 24*time.Hour-time.Minute }

// Span returns the instants between which the line was booked, the second one
// excluded: a second, a minute or the whole day, as precise as the bank was. The
// site's zone counts only where the bank's clock is not known.
func (l Line) Span(zone *time.Location) (from, until time.Time) {
	if l.UTCOffset != 0 {
		zone = time.FixedZone("", int(l.UTCOffset))
	}
	if l.Time.IsZero() {
		return l.BookedOn.Start(zone), (l.BookedOn + 1).Start(zone)
	}
	year, month, day := l.BookedOn.Date()
	from = time.Date(year, month, day, 0, 0, int(l.Time.SinceMidnight/time.Second), 0, zone)
	return from, from.Add(l.Time.Precision)
}

// Totals returns the money in and the money out, both without a sign.
func (s Statement) Totals() (in, out money.Amount) {
	for i := range s.Lines {
		if amount := s.Lines[i].Amount; amount > 0 {
			in += amount
		} else {
			out -= amount
		}
	}
	return in, out
}
