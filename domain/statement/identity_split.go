package statement

import (
	"slices"

	"bursar/domain/calendar"
)

// doubtSplitDays holds a line that only looks like a known one, where two exports may
// have split its day between them: without a serial, a time or a balance, the second
// of two equal lines cannot be told from the first.
func (p *pairing) doubtSplitDays(known []KnownLine) {
	if p.batch.Source == FromFarm || len(p.lines) == 0 {
		return
	}
	var split []calendar.Day
	for _, day := range slices.Compact([]calendar.Day{p.lines[0].day, p.lines[len(p.lines)-1].day}) {
		if p.maySplit(day, known) {
			split = append(split, day)
		}
	}
	for i, k := range p.is {
		line := &p.lines[i]
		if k != none && slices.Contains(split, line.day) && known[k].filed() && !slices.ContainsFunc(p.known[k], line.pinnedTo) {
			p.is[i], p.mayBe[i] = none, k
		}
	}
}

// pinnedTo reports whether a file's sighting has something that tells equal lines apart, and this line has it too.
func (t *traits) pinnedTo(other traits) bool {
	return other.source != FromFarm &&
		(t.serial != "" && other.serial != "" || t.hasBalance && other.hasBalance || !t.time.IsZero() && !other.time.IsZero())
}

// maySplit reports whether the batch may have one part of a day and earlier files another.
func (p *pairing) maySplit(day calendar.Day, known []KnownLine) bool {
	whole := func(extent Extent) bool { return extent.Whole().Has(day) }
	if slices.ContainsFunc(p.batch.Extents, whole) || slices.ContainsFunc(p.batch.EarlierExtents, whole) {
		return false
	}
	var (
		lacksOne bool
		kinds    = map[traits]bool{}
	)
	for k := range known {
		if line := &known[k]; line.BookedOn == day && line.filed() && line.counts() {
			lacksOne, kinds[p.known[k][0]] = lacksOne || !p.taken[k], true
		}
	}
	if lacksOne && slices.Contains(p.is, none) {
		return true
	}
	// To repeat several unlike lines is to overlap. Otherwise the days of the files decide.
	return (lacksOne || len(kinds) == 1) && p.batch.onlyMeetsAt(day)
}

// onlyMeetsAt reports whether earlier files end on the day on which the batch starts, or the
// other way round, and none of them has the batch's own side of it.
func (b Batch) onlyMeetsAt(day calendar.Day) bool {
	first, last := b.Lines[0].BookedOn, b.Lines[len(b.Lines)-1].BookedOn
	meets := false
	for _, earlier := range b.EarlierExtents {
		switch {
		case day < earlier.From || day > earlier.To:
		case day == first && earlier.From < day && earlier.To == day, day == last && earlier.From == day && earlier.To > day:
			meets = true
		default:
			return false
		}
	}
	return meets
}

// filed reports whether a file has shown the line.
func (k KnownLine) filed() bool {
	return slices.ContainsFunc(k.Sightings, func(seen Sighting) bool { return seen.Source != FromFarm })
}

// counts reports whether the line is taken for a movement since the books were opened.
func (k KnownLine) counts() bool {
	return !slices.Contains([]Status{Held, Duplicate, Withdrawn, BeforeOpening, NoMoney}, k.Status)
}
