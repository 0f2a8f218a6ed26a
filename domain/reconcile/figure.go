package reconcile

import (
	"cmp"
	"slices"
	"time"

	"bursar/domain/calendar"
	"bursar/domain/ledger"
	"bursar/domain/match"
	"bursar/domain/payout"
	"bursar/domain/phrase"
	"bursar/domain/settings"
	"bursar/domain/statement"
)

// Figure is the bank's own balance: from a statement, or from a reading by Farm.
type Figure struct {
	statement.Figure
	// ReadAt is set for a reading, and LastLine is then the newest line known before it.
	ReadAt   time.Time
	LastLine int64
}

// FigureOf returns a reading as a figure.
func FigureOf(reading statement.Reading, zone *time.Location) Figure {
	return Figure{Figure: statement.Figure{Balance: *reading.Balance, Day: calendar.Of(reading.At, zone)}, ReadAt: reading.At, LastLine: reading.LastLine}
}

// IsReading reports whether Farm read the figure from the bank's screen.
func (f Figure) IsReading() bool { return !f.ReadAt.IsZero() }

// Includes reports whether the balance already has the line in it. A reading has
// the lines known before it, and those that turn out to be plainly older.
func (f Figure) Includes(line statement.Stored, zone *time.Location) bool {
	if !f.IsReading() {
		return f.Figure.Includes(line)
	}
	_, until := line.Span(zone)
	return line.ID <= f.LastLine || line.BookedOn < f.Day || until.Add(match.ClockRoom).Before(f.ReadAt)
}

// Source says where the figure comes from.
func (f Figure) Source() phrase.Text {
	switch {
	case f.IsReading():
		return "Read by Farm"
	case f.Opening:
		return "Opening balance"
	default:
		return "From a statement"
	}
}

// defaultStatementDays lets a weekend pass.
const defaultStatementDays = 3

// Overdue returns the day of the bank's last figure, and whether a statement is overdue.
func Overdue(bank ledger.BankAccount, last Figure, today calendar.Day, rules settings.Settings) (of calendar.Day, overdue bool) {
	of = max(last.Day, bank.OpeningDate)
	return of, int(today-of) > cmp.Or(rules.StatementDays, defaultStatementDays)
}

// Latest returns the later of a statement's figure and a reading. On one day the
// statement is later if it has the whole day, or a line that the reading lacks.
// afterReading are the lines that the reading does not include.
func Latest(stated statement.Figure, read Figure, afterReading []statement.Stored, coverage statement.Coverage) Figure {
	statedIsLater := stated.Day > read.Day || stated.Day == read.Day && (stated.Opening || coverage.Covers(stated.Day, stated.Day))
	for _, line := range afterReading {
		statedIsLater = statedIsLater || stated.Includes(line)
	}
	if statedIsLater {
		return Figure{Figure: stated}
	}
	return read
}

// lineDelay is how long after a payout was sent a pooled account's balance may
// show it while its lines do not.
const lineDelay = time.Hour

// DistrustReading says why a reading cannot be used, or nothing. recent are the lines from the day
// before it on, and unseen the payouts that await their line.
func DistrustReading(bank ledger.BankAccount, reading statement.Reading, recent []statement.Stored, unseen []payout.Payout, zone *time.Location) phrase.Message {
	isNewer := func(line statement.Stored) bool {
		from, _ := line.Span(zone)
		return line.ID > reading.LastLine || from.After(reading.At.Add(match.ClockRoom))
	}
	switch {
	case !reading.Usable():
		return phrase.Say("Farm could not read the whole balance.")
	case slices.ContainsFunc(recent, isNewer):
		return phrase.Say("Money moved at the bank around the time of the reading.")
	}
	for _, p := range unseen {
		sent := p.Current().SentAt
		// A pool is seldom without a payout under way, and nothing is posted from its reading.
		if sent.Before(reading.At.Add(match.ClockRoom)) && (bank.Kind == ledger.Dedicated || sent.After(reading.At.Add(-lineDelay))) {
			return phrase.Say("Payout {0} was with the bank, and its line has not been seen.", p.ID.Short())
		}
	}
	return phrase.Message{}
}
