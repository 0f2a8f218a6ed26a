package bill

import (
	"slices"

	"bursar/domain/money"
)

const (
	// maxSteps is the most candidates that one run of a search looks at.
	maxSteps = 50_000
	// maxRuns is how many counts of bills a search tries, from the least that
	// could reach the amount, before one last run with the largest count.
	maxRuns = 4
)

// pickSearch walks the subsets of the candidates depth first, in their order, so its
// first try is the greedy choice and later ones depart from it as late as they can.
type pickSearch struct {
	want  Want
	order []Candidate
	// before[i] is the sum of order[:i], and top[n] that of the n largest.
	before, top []money.Amount
	descending  bool
	// last is where an amount last occurs, which finds a closing bill in one step.
	last map[money.Amount]int

	split  bool
	steps  int
	chosen []Pick
}

func newPickSearch(order, largest []Candidate, want Want) *pickSearch {
	s := &pickSearch{
		want: want, order: order, before: runningSums(order), top: runningSums(largest),
		last: make(map[money.Amount]int, len(order)),
	}
	s.descending = slices.Equal(s.before, s.top)
	for i, c := range order {
		s.last[c.Available] = i
	}
	return s
}

func runningSums(candidates []Candidate) []money.Amount {
	sums := make([]money.Amount, len(candidates)+1)
	for i, c := range candidates {
		sums[i+1] = sums[i] + c.Available
	}
	return sums
}

// counts returns the numbers of bills worth trying, fewest first.
func (s *pickSearch) counts() []int {
	least, _ := slices.BinarySearch(s.top, s.want.Amount)
	var counts []int
	for count := least; count < min(least+maxRuns, s.want.MaxCount); count++ {
		counts = append(counts, count)
	}
	return append(counts, s.want.MaxCount)
}

// fewest prefers, of two choices with as many bills, the one with no split.
func (s *pickSearch) fewest() []Pick {
	for _, count := range s.counts() {
		if picks := s.run(count, false); picks != nil {
			return picks
		}
		if picks := s.run(count, true); picks != nil {
			return s.spareLargeBill(picks)
		}
	}
	return nil
}

func (s *pickSearch) unsplit() []Pick {
	for _, count := range s.counts() {
		if picks := s.run(count, false); picks != nil {
			return picks
		}
	}
	return nil
}

// spareLargeBill moves the split to the smallest unused bill that can bear it.
func (s *pickSearch) spareLargeBill(picks []Pick) []Pick {
	cut := slices.IndexFunc(picks, func(p Pick) bool { return p.Left() > 0 })
	if cut < 0 {
		return picks
	}
	for _, c := range slices.Backward(s.order) {
		if c.Available >= picks[cut].Available {
			break
		}
		if s.mayLeave(c, c.Available-picks[cut].Take) && !slices.ContainsFunc(picks, func(p Pick) bool { return p.Piece == c.Piece }) {
			picks[cut].Candidate = c
			break
		}
	}
	return picks
}

func (s *pickSearch) mayLeave(c Candidate, left money.Amount) bool {
	return c.Divisible && left > 0 && left < c.Available && left >= s.want.MinRemainder
}

func (s *pickSearch) run(count int, split bool) []Pick {
	s.split, s.steps, s.chosen = split, maxSteps, nil
	if !s.extend(0, s.want.Amount, count) {
		return nil
	}
	return s.chosen
}

// extend adds up to count bills, from order[from:], that make up the need.
func (s *pickSearch) extend(from int, need money.Amount, count int) bool {
	if !s.split {
		if i, found := s.last[need]; found && i >= from {
			s.chosen = append(s.chosen, Pick{s.order[i], need})
			return true
		}
		if count == 1 {
			return false
		}
		from = s.firstBelow(from, need)
	}
	for i := from; i < len(s.order) && s.steps > 0 && s.reach(i, count) >= need; i++ {
		s.steps--
		c := s.order[i]
		s.chosen = append(s.chosen, Pick{c, c.Available})
		excess := c.Available - need
		if excess >= 0 && s.giveBack(excess) {
			return true
		}
		// One more bill can turn an excess too small to leave into one that is not.
		wantsMore := excess < 0 || s.split && excess < s.want.MinRemainder
		if wantsMore && count > 1 && s.extend(i+1, -excess, count-1) {
			return true
		}
		s.chosen = s.chosen[:len(s.chosen)-1]
	}
	return false
}

// firstBelow skips the bills that are too large to be used whole.
func (s *pickSearch) firstBelow(from int, need money.Amount) int {
	if !s.descending {
		return from
	}
	skip, _ := slices.BinarySearchFunc(s.order[from:], need, func(c Candidate, need money.Amount) int {
		if c.Available >= need {
			return -1
		}
		return 1
	})
	return from + skip
}

// reach is an upper bound on what count bills of order[from:] can make up.
func (s *pickSearch) reach(from, count int) money.Amount {
	n := len(s.order)
	if s.descending {
		return s.before[min(from+count, n)] - s.before[from]
	}
	return min(s.before[n]-s.before[from], s.top[min(count, n)])
}

// giveBack takes the excess off the last chosen bill that may be split.
func (s *pickSearch) giveBack(excess money.Amount) bool {
	if excess == 0 || !s.split {
		return excess == 0
	}
	for i, pick := range slices.Backward(s.chosen) {
		s.steps--
		if s.mayLeave(pick.Candidate, excess) {
			s.chosen[i].Take -= excess
			return true
		}
	}
	return false
}
