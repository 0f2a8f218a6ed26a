package statement

import (
	"slices"
	"time"

	"bursar/domain/calendar"
)

// onSiteClock reports whether a pull's time was stored in the site's zone and not as the bank wrote it.
func onSiteClock(seen Sighting) bool {
	return seen.Source == FromFarm && seen.UTCOffset == 0
}

// onBankClock returns a sighting with the day and time that the bank wrote, if its clock is known.
func (b Batch) onBankClock(seen Sighting) Sighting {
	if !onSiteClock(seen) || b.UTCOffset == 0 {
		return seen
	}
	clock := time.FixedZone("", int(b.UTCOffset))
	from, until := seen.Span(b.Site)
	if seen.Time.IsZero() { // it was the bank's midnight that fell on this day
		seen.BookedOn = calendar.Of(until.Add(-time.Second), clock)
	} else {
		seen.BookedOn = calendar.Of(from, clock)
		seen.Time.SinceMidnight = from.Sub(seen.BookedOn.Start(clock))
	}
	seen.UTCOffset = b.UTCOffset
	return seen
}

// onBankDay moves a line that only such pulls have shown to the bank's day, where it is yet to get a position.
func (b Batch) onBankDay(line Stored, known KnownLine) Stored {
	if !known.onlyOnSiteClock() {
		return line
	}
	seen := b.onBankClock(known.Sightings[0])
	if seen.BookedOn != line.BookedOn {
		line.Position = 0
	}
	line.BookedOn, line.Time, line.UTCOffset = seen.BookedOn, seen.Time, seen.UTCOffset
	return line
}

func (k KnownLine) onlyOnSiteClock() bool {
	return len(k.Sightings) > 0 && !slices.ContainsFunc(k.Sightings, func(seen Sighting) bool { return !onSiteClock(seen) })
}

// doubtSiteDays catches a line just after the site's midnight that the bank may have
// booked the day before, as long as nothing has shown the bank's clock.
func (p *pairing) doubtSiteDays(known []KnownLine) {
	if p.batch.UTCOffset != 0 {
		return
	}
	early := map[bucket][]int{}
	for k := range known {
		if line := &known[k]; !p.taken[k] && line.onlyOnSiteClock() && !line.Time.IsZero() && line.Time.SinceMidnight < 24*time.Hour-lateEvening {
			key := bucket{day: line.BookedOn - 1, amount: line.Amount}
			early[key] = append(early[key], k)
		}
	}
	for i := range p.lines {
		line := &p.lines[i]
		in := early[bucket{day: line.day, amount: line.amount}]
		for _, k := range in[:min(len(in), MaxCompared)] {
			other := &p.known[k][0]
			if p.is[i] == none && p.mayBe[i] == none && !accountsDiffer(line.account, other.account) && !numbersDiffer(line.memo, other.memo) {
				p.mayBe[i] = k
			}
		}
	}
}
