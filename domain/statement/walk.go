package statement

import (
	"slices"

	"bursar/domain/money"
)

// BalanceBefore is the running balance that the line started from. It needs a Balance.
func (l *Line) BalanceBefore() money.Amount { return *l.Balance - l.Amount }

// Walk puts lines in the order of their running balances. Each is used once.
type Walk[L any] struct {
	line    func(L) *Line
	leaving map[money.Amount][]L
	// surplus counts how many more lines leave a balance than reach it.
	surplus map[money.Amount]int
}

// NewWalk takes anything that stands for lines, all of which have a Balance.
func NewWalk[L any](lines []L, line func(L) *Line) Walk[L] {
	w := Walk[L]{line: line, leaving: map[money.Amount][]L{}, surplus: map[money.Amount]int{}}
	for _, one := range lines {
		before := line(one).BalanceBefore()
		w.leaving[before] = append(w.leaving[before], one)
		w.surplus[before]++
		w.surplus[*line(one).Balance]--
	}
	return w
}

// ClaimStart reports whether one more run of lines must start where this line does.
func (w Walk[L]) ClaimStart(first L) bool {
	before := w.line(first).BalanceBefore()
	w.surplus[before]--
	return w.surplus[before] >= 0
}

// From uses up the lines that lead on from a balance. A balance can recur, so this
// is Hierholzer's walk, which takes in the loops.
func (w Walk[L]) From(at money.Amount) (walked []L) {
	var path []L
	for len(w.leaving[at]) > 0 || len(path) > 0 {
		if next := w.leaving[at]; len(next) > 0 {
			path, w.leaving[at] = append(path, next[0]), next[1:]
			at = *w.line(next[0]).Balance
			continue
		}
		last := path[len(path)-1]
		path, walked, at = path[:len(path)-1], append(walked, last), w.line(last).BalanceBefore()
	}
	slices.Reverse(walked)
	return walked
}
