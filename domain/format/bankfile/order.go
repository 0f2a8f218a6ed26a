package bankfile

import (
	"cmp"
	"slices"

	"bursar/domain/money"
	"bursar/domain/statement"
)

// An order lists places in a statement's Lines, from the oldest line to the newest.
type order []int

func fileOrder(count int) order {
	o := make(order, count)
	for at := range o {
		o[at] = at
	}
	return o
}

func byDay(a, b *statement.Line) int { return cmp.Compare(a.BookedOn, b.BookedOn) }

func byTime(a, b *statement.Line) int {
	return cmp.Or(byDay(a, b), cmp.Compare(a.Time.SinceMidnight, b.Time.SinceMidnight))
}

// trend is above zero if most steps from one line to the next go forward in time.
func trend(lines []statement.Line) int {
	days, times := 0, 0
	for at := 1; at < len(lines); at++ {
		days += byDay(&lines[at], &lines[at-1])
		if !lines[at].Time.IsZero() && !lines[at-1].Time.IsZero() {
			times += byTime(&lines[at], &lines[at-1])
		}
	}
	return cmp.Or(days, times)
}

// bestOrder returns the order in which the running balances break least often,
// and among equals the one that the dates suggest. Files come oldest or newest
// first, with days in one direction and their lines in the other, or sorted by
// something else.
func bestOrder(s statement.Statement) (best order, least int) {
	likely, opposite := fileOrder(len(s.Lines)), fileOrder(len(s.Lines))
	if slices.Reverse(opposite); trend(s.Lines) < 0 {
		likely, opposite = opposite, likely
	}
	sorted := func(o order, compare func(a, b *statement.Line) int) order {
		o = slices.Clone(o)
		slices.SortStableFunc(o, func(a, b int) int { return compare(&s.Lines[a], &s.Lines[b]) })
		return o
	}
	for _, next := range []func() order{
		func() order { return likely },
		func() order { return opposite },
		func() order { return sorted(likely, byDay) },
		func() order { return sorted(opposite, byDay) },
		func() order { return sorted(likely, byTime) },
		func() order { return chained(s, sorted(likely, byDay)) },
	} {
		candidate := next()
		if count, _ := breaks(s, candidate); best == nil || count < least {
			best, least = candidate, count
		}
		if least == 0 {
			break
		}
	}
	return best, least
}

func leastBreaks(s statement.Statement) int {
	_, least := bestOrder(s)
	return least
}

// gap is a running balance that does not follow from the one before.
type gap struct {
	line     *statement.Line
	expected money.Amount
}

// breaks counts the gaps, and a closing balance that is not reached. Lines with
// no balance of their own count towards the next that has one.
func breaks(s statement.Statement, o order) (count int, first gap) {
	var balance money.Amount
	if s.Opening != nil {
		balance = *s.Opening
	}
	started := s.Opening != nil
	for _, at := range o {
		line := &s.Lines[at]
		balance += line.Amount
		if line.Balance == nil {
			continue
		}
		if started && *line.Balance != balance {
			if count++; count == 1 {
				first = gap{line, balance}
			}
		}
		balance, started = *line.Balance, true
	}
	if started && s.Closing != nil && *s.Closing != balance {
		count++
	}
	return count, first
}

// chained rearranges each day so that every line starts from the balance that
// the one before left, where that can be done.
func chained(s statement.Statement, o order) order {
	if slices.ContainsFunc(s.Lines, func(line statement.Line) bool { return line.Balance == nil }) {
		return o
	}
	opening := s.Opening
	for rest := o; len(rest) > 0; {
		count := 1
		for count < len(rest) && byDay(&s.Lines[rest[0]], &s.Lines[rest[count]]) == 0 {
			count++
		}
		chainDay(s.Lines, rest[:count], opening)
		opening, rest = s.Lines[rest[count-1]].Balance, rest[count:]
	}
	return o
}

// chainDay reorders a day if one walk takes in all its lines.
func chainDay(lines []statement.Line, day order, opening *money.Amount) {
	walk := statement.NewWalk(day, func(at int) *statement.Line { return &lines[at] })
	if opening == nil {
		first := day[max(slices.IndexFunc(day, walk.ClaimStart), 0)]
		opening = new(lines[first].BalanceBefore())
	}
	if walked := walk.From(*opening); len(walked) == len(day) {
		copy(day, walked)
	}
}
