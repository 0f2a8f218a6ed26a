package reconcile

import (
	"cmp"
	"slices"
	"time"

	"bursar/domain/calendar"
	"bursar/domain/fault"
	"bursar/domain/payout"
	"bursar/domain/statement"
)

// PulledLines turns a pull, which is newest first, into lines. A fingerprint that is
// repeated counts once.
func PulledLines(pull []payout.Line, site *time.Location) ([]statement.Line, error) {
	var lines []statement.Line
	seen := map[statement.Line]bool{}
	for _, pulled := range slices.Backward(pull) {
		if pulled.BookedAt.IsZero() {
			return nil, fault.Invalid("undated_line", "Farm sent a line with no date, so nothing was taken from the pull.")
		}
		line := statement.Line{BookedOn: PulledDay(pulled, site), Amount: pulled.Amount, Serial: pulled.Fingerprint}
		if seen[line] && line.Serial != "" {
			continue
		}
		seen[line] = true
		clock := bankClock(pulled, site)
		_, offset := pulled.BookedAt.In(clock).Zone()
		line.Time, line.UTCOffset = timeOf(pulled.BookedAt, clock), int32(offset) //nolint:gosec // under a day
		line.Name, line.Account, line.Memo = pulled.Name, statement.UnlessFiller(pulled.Account), pulled.Memo
		makeStorable(&line)
		lines = append(lines, line)
	}
	slices.SortStableFunc(lines, func(x, y statement.Line) int { return cmp.Compare(x.BookedOn, y.BookedOn) })
	return lines, nil
}

// PulledDay returns the day of a pulled line on the bank's own clock.
func PulledDay(pulled payout.Line, site *time.Location) calendar.Day {
	return calendar.Of(pulled.BookedAt, bankClock(pulled, site))
}

// bankClock is the zone that the time is written in. UTC is no bank's clock, so the site's stands in for it.
func bankClock(pulled payout.Line, site *time.Location) *time.Location {
	if _, offset := pulled.BookedAt.Zone(); offset == 0 {
		return site
	}
	return pulled.BookedAt.Location()
}

// timeOf takes zeros for what the bank's screen did not show.
func timeOf(at time.Time, zone *time.Location) statement.TimeOfDay {
	if hour, minute, second := at.Clock(); hour+minute+second == 0 {
		return statement.TimeOfDay{}
	}
	hour, minute, second := at.In(zone).Clock()
	found := statement.TimeOfDay{SinceMidnight: time.Duration(hour*3600+minute*60+second) * time.Second, Precision: time.Second}
	if second == 0 {
		found.Precision = time.Minute
	}
	return found
}
