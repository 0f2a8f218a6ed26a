package site

import (
	"maps"
	"slices"

	"bursar/domain/phrase"
)

// System is who makes the payments.
type System string

// The systems.
const (
	Bursar    System = "bursar"
	OldSystem System = "old"
)

// Label names the system for people.
func (s System) Label() phrase.Text {
	if s == OldSystem {
		return "The old system"
	}
	return "This system"
}

// ParallelPlan says which wings the old system still runs. In the zero value it runs none.
type ParallelPlan struct {
	// Old is the rule for the house accounts, and for every wing but the Exceptions.
	Old        bool     `json:"old"`
	Exceptions []string `json:"exceptions"`

	Version int `json:"-"`
	// Broken means that its seal does not fit, so nobody knows who pays.
	Broken bool `json:"-"`
}

// Parallel reports whether the old system pays for the wing. House accounts have the wing "".
func (p ParallelPlan) Parallel(wing string) bool { return p.Old != slices.Contains(p.Exceptions, wing) }

// Running reports whether the old system pays for anything.
func (p ParallelPlan) Running() bool { return p.Old || len(p.Exceptions) > 0 }

// System returns who pays for the wing.
func (p ParallelPlan) System(wing string) System {
	if p.Parallel(wing) {
		return OldSystem
	}
	return Bursar
}

// Switch gives some wings, or the whole institution, to a system.
type Switch struct {
	To    System   `json:"to"`
	Whole bool     `json:"whole"`
	Wings []string `json:"wings"`
}

// After returns the next version of the plan.
func (p ParallelPlan) After(s Switch) ParallelPlan {
	old := s.To == OldSystem
	if s.Whole {
		return ParallelPlan{Old: old, Version: p.Version + 1}
	}
	exceptions := map[string]bool{}
	for _, wing := range p.Exceptions {
		exceptions[wing] = true
	}
	for _, wing := range s.Wings {
		if old == p.Old {
			delete(exceptions, wing)
		} else {
			exceptions[wing] = true
		}
	}
	return ParallelPlan{Old: p.Old, Exceptions: slices.Sorted(maps.Keys(exceptions)), Version: p.Version + 1}
}
