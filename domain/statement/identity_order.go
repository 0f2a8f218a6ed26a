package statement

import (
	"cmp"
	"slices"

	"bursar/domain/calendar"
)

type dayLines = []*Stored

// arrange gives the lines of each day that the batch touches their positions. A
// file's order overrules the known one, and a pull's does not.
func arrange(known []Stored, batch []*Stored, overrules bool) {
	had, got := map[calendar.Day]dayLines{}, map[calendar.Day]dayLines{}
	for _, line := range batch {
		got[line.BookedOn] = append(got[line.BookedOn], line)
	}
	for k := range known {
		if known[k].Position != 0 { // or else it has just changed its day
			had[known[k].BookedOn] = append(had[known[k].BookedOn], &known[k])
		}
	}
	for day, lines := range got {
		if len(had[day]) > 0 {
			lines = byBalances(weave(had[day], lines, overrules))
		}
		for i, line := range lines {
			line.Position = i + 1
		}
		besideTwins(lines)
	}
}

// besideTwins gives a duplicate the position of the line that it is, since a statement may begin or end with it.
func besideTwins(lines dayLines) {
	for _, line := range lines {
		if line.Status != Duplicate {
			continue
		}
		if at := slices.IndexFunc(lines, func(twin *Stored) bool { return twin.ID == line.Twin }); at >= 0 {
			line.Position = lines[at].Position
		}
	}
}

// weave puts each new line after the known line that it follows in the batch. A pull's line
// never goes between two whose balances follow on, which would make it part of a balance that
// lacks it: after a gap, the line that it follows may only look like the known one.
func weave(had, got dayLines, overrules bool) dayLines {
	var (
		paired  dayLines
		leading dayLines
		after   = map[*Stored]dayLines{}
	)
	for _, line := range got {
		switch {
		case line.Position != 0:
			paired, after[line] = append(paired, line), nil
		case len(paired) == 0:
			leading = append(leading, line)
		default:
			last := paired[len(paired)-1]
			after[last] = append(after[last], line)
		}
	}
	if len(paired) == 0 {
		all := slices.Concat(had, got)
		if !slices.ContainsFunc(all, func(line *Stored) bool { return line.Time.IsZero() }) {
			slices.SortStableFunc(all, func(a, b *Stored) int { return cmp.Compare(a.Time.SinceMidnight, b.Time.SinceMidnight) })
		}
		return all
	}
	var woven, waiting dayLines
	for _, line := range had {
		if _, isPaired := after[line]; isPaired {
			if overrules {
				line, paired = paired[0], paired[1:]
			}
			waiting, leading = append(waiting, leading...), nil
		}
		if overrules || len(woven) == 0 || !followsOn(woven[len(woven)-1], line) {
			woven, waiting = append(woven, waiting...), nil
		}
		woven, waiting = append(woven, line), append(waiting, after[line]...)
	}
	return append(woven, waiting...)
}

func followsOn(first, next *Stored) bool {
	return first.Balance != nil && next.Balance != nil && next.BalanceBefore() == *first.Balance
}

// byBalances reorders a day whose running balances do not follow on, if that
// mends it. Files of one day can arrive in any order.
func byBalances(lines dayLines) dayLines {
	if slices.ContainsFunc(lines, func(line *Stored) bool { return line.Balance == nil }) || breaks(lines) == 0 {
		return lines
	}
	walk := NewWalk(lines, func(line *Stored) *Line { return &line.Line })
	var chained dayLines
	for _, first := range lines {
		if walk.ClaimStart(first) {
			chained = append(chained, walk.From(first.BalanceBefore())...)
		}
	}
	if len(chained) == len(lines) && breaks(chained) < breaks(lines) {
		return chained
	}
	return lines
}

func breaks(lines dayLines) (count int) {
	for i := 1; i < len(lines); i++ {
		count += choose(lines[i].BalanceBefore() != *lines[i-1].Balance, 1, 0)
	}
	return count
}
