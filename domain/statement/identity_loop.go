package statement

import (
	"slices"
	"strings"
	"unicode"

	"bursar/domain/calendar"
	"bursar/domain/money"
)

// dayChain is the known lines of a day with the batch's lines that are none of them.
type dayChain struct {
	known, added []*Line
	// anchored means that the batch has a known line of the day under its known serial.
	anchored bool
}

// findLoopedDays finds the days on which a balance comes round again, as when a
// deposit is returned and sent once more. There, equal balances do not make one line of two.
func (p *pairing) findLoopedDays(known []KnownLine) {
	days := map[calendar.Day]*dayChain{}
	for k := range known {
		if line := &known[k]; line.counts() {
			if days[line.BookedOn] == nil {
				days[line.BookedOn] = &dayChain{}
			}
			days[line.BookedOn].known = append(days[line.BookedOn].known, &line.Line)
		}
	}
	for i, k := range p.is {
		switch line, day := &p.lines[i], days[p.lines[i].day]; {
		case day == nil:
		case k == none:
			day.added = append(day.added, &p.batch.Lines[i])
		case line.serial != "":
			day.anchored = day.anchored || slices.ContainsFunc(p.known[k], func(seen traits) bool { return seen.serial == line.serial })
		}
	}
	p.looped = map[calendar.Day]bool{}
	for on, day := range days {
		p.looped[on] = len(day.added) > 0 && day.isUnbroken() && (day.anchored || !day.mayBeRenumbered())
	}
}

// isUnbroken reports whether one run of balances takes in every line.
func (d *dayChain) isUnbroken() bool {
	lines := slices.Concat(d.known, d.added)
	if slices.ContainsFunc(lines, func(line *Line) bool { return line.Balance == nil }) {
		return false
	}
	walk := NewWalk(lines, func(line *Line) *Line { return line })
	start := lines[max(slices.IndexFunc(lines, walk.ClaimStart), 0)].BalanceBefore()
	walked := walk.From(start)
	for _, line := range walked {
		if line.BalanceBefore() != start {
			return false
		}
		start = *line.Balance
	}
	return len(walked) == len(lines)
}

// mayBeRenumbered reports whether the added lines may be known ones under another kind of
// number: their serials have another form, or they repeat a whole loop, which any chain has room for.
func (d *dayChain) mayBeRenumbered() bool {
	type step struct{ amount, balance money.Amount }
	serials := map[step]string{}
	for _, line := range d.known {
		serials[step{line.Amount, *line.Balance}] = line.Serial
	}
	var in, out bool
	for _, line := range d.added {
		if serial, repeats := serials[step{line.Amount, *line.Balance}]; repeats {
			if formOf(serial) != formOf(line.Serial) {
				return true
			}
			in, out = in || line.Amount > 0, out || line.Amount < 0
		}
	}
	return in && out
}

func formOf(serial string) string {
	return strings.Map(func(r rune) rune { return choose(unicode.IsDigit(r), '9', 'A') }, serial)
}
