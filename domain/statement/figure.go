package statement

import (
	"time"

	"bursar/domain/calendar"
	"bursar/domain/money"
)

// Figure is a balance that a statement gave, or else the opening balance.
type Figure struct {
	Balance money.Amount
	// It stands after the line at Position of Day, and after all earlier days.
	Day      calendar.Day
	Position int
	// Opening means that no statement has given a later one.
	Opening bool
}

// Includes reports whether the balance already has the line in it.
func (f Figure) Includes(line Stored) bool {
	return line.BookedOn < f.Day || line.BookedOn == f.Day && line.Position <= f.Position
}

// Reading is a balance that Farm read from the bank's screen.
type Reading struct {
	At      time.Time
	Balance *money.Amount // nil if it could not be read
	Partial bool
	// LastLine is the highest id among the lines that were known when it was stored.
	LastLine int64
}

// Usable reports whether the reading is whole. Whether it is fresh is for its
// user to judge.
func (r Reading) Usable() bool { return r.Balance != nil && !r.Partial }
