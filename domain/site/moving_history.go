package site

import (
	"slices"
	"time"
)

// Era is a plan, and when it came into force.
type Era struct {
	ParallelPlan
	Since time.Time
}

// PlanHistory is every plan that has been in force, oldest first.
type PlanHistory []Era

// OldUntil returns the last instant at which the old system may have paid for an account that is now
// in the wing and has changed wing at the given times. It is zero if that system never did.
func (h PlanHistory) OldUntil(wing string, moves []time.Time) (until time.Time) {
	var before ParallelPlan
	for _, era := range h {
		// Before a move, the account may have been in any wing.
		movedLater := slices.ContainsFunc(moves, func(at time.Time) bool { return !at.Before(era.Since) })
		if before.Parallel(wing) && !era.Parallel(wing) || before.Running() && movedLater {
			until = era.Since
		}
		before = era.ParallelPlan
	}
	for _, at := range moves {
		if at.After(until) && h.at(at).Running() {
			until = at
		}
	}
	return until
}

func (h PlanHistory) at(instant time.Time) (plan ParallelPlan) {
	for _, era := range h {
		if !era.Since.After(instant) {
			plan = era.ParallelPlan
		}
	}
	return plan
}
