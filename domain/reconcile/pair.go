package reconcile

import "slices"

// MaxCandidates is how many records one line is weighed against. A line that fits
// more is left to a person.
const MaxCandidates = 200

// choice is a line with the records that it fits, oldest first.
type choice[T comparable] struct {
	line *Line
	fits []T
}

// pairing gives lines their records where there is only one way to do it.
type pairing[T comparable] struct {
	// sure reports whether it is safe to give the records to that many lines, in
	// their order, although nothing tells which is whose.
	sure func(records []T, lines int) bool
	take func(*Line, T)
	ask  func(*Line, []T)

	taken map[T]bool
}

// settle takes, asks about or passes over each of the choices, which are in the bank's order.
func (p pairing[T]) settle(choices []choice[T]) {
	p.taken = map[T]bool{}
	for _, group := range connected(p.takeForced(choices)) {
		if p.takeTogether(group) {
			continue
		}
		for _, c := range group {
			p.ask(c.line, c.fits)
		}
	}
}

// takeForced takes each line that has one record left and no rival for it, and
// returns the lines that still have any.
func (p pairing[T]) takeForced(choices []choice[T]) []choice[T] {
	for progress := true; progress; {
		progress = false
		rivals := map[T]int{}
		for i := range choices {
			c := &choices[i]
			if len(c.fits) <= MaxCandidates {
				c.fits = slices.DeleteFunc(c.fits, func(record T) bool { return p.taken[record] })
			}
			if len(c.fits) == 1 {
				rivals[c.fits[0]]++
			}
		}
		choices = slices.DeleteFunc(choices, func(c choice[T]) bool {
			if len(c.fits) != 1 || p.taken[c.fits[0]] || rivals[c.fits[0]] > 1 && !p.sure(c.fits, rivals[c.fits[0]]) {
				return len(c.fits) == 0
			}
			p.taken[c.fits[0]], progress = true, true
			p.take(c.line, c.fits[0])
			return true
		})
	}
	return choices
}

// takeTogether takes a group in which every record has a line, whichever it is.
func (p pairing[T]) takeTogether(group []choice[T]) bool {
	var (
		records []T
		lines   = map[T]*Line{}
	)
	for _, c := range group {
		if len(c.fits) > MaxCandidates {
			return false
		}
		if at := slices.IndexFunc(c.fits, func(record T) bool { return lines[record] == nil }); at >= 0 {
			lines[c.fits[at]], records = c.line, append(records, c.fits[at])
		}
	}
	for _, c := range group {
		if slices.ContainsFunc(c.fits, func(record T) bool { return lines[record] == nil }) {
			return false
		}
	}
	if !p.sure(records, len(group)) {
		return false
	}
	for _, record := range records {
		p.take(lines[record], record)
	}
	return true
}

// connected groups the choices that compete for records, directly or through others.
func connected[T comparable](choices []choice[T]) (groups [][]choice[T]) {
	parent := make([]int, len(choices))
	root := func(i int) int {
		for parent[i] != i {
			parent[i], i = parent[parent[i]], parent[i]
		}
		return i
	}
	first := map[T]int{}
	for i, c := range choices {
		parent[i] = i
		for _, record := range c.fits {
			if other, ok := first[record]; ok {
				parent[root(i)] = root(other)
			} else {
				first[record] = i
			}
		}
	}
	place := map[int]int{}
	for i, c := range choices {
		if _, ok := place[root(i)]; !ok {
			place[root(i)], groups = len(groups), append(groups, nil)
		}
		groups[place[root(i)]] = append(groups[place[root(i)]], c)
	}
	return groups
}
