package moving

import (
	"slices"
	"time"
)

// Era is a plan, and when it came into force.
type Era struct {
	Plan
	Since time.Time
}

// History is every plan that has been in force, oldest first.
type History []Era

// OldUntil returns the last instant at which the old system may have paid for an account that is now
// in the wing and has changed wing at the given times. It is zero if that system never did.
func (h History) OldUntil(wing string, moves []time.Time) (until time.Time) {
	var before Plan
	for _, era := range h {
		// Before a move, the account may have been in any wing.
		movedLater := slices.ContainsFunc(moves, func(at time.Time) bool { return !at.Before(era.Since) })
		if before.Parallel(wing) && !era.Parallel(wing) || before.Running() && movedLater {
			until = era.Since
		}
		before = era.Plan
	}
	for _, at := range moves {
		if at.After(until) && h.at(at).Running() {
			until = at
		}
	}
	return until
}

func (h History) at(instant time.Time) (plan Plan) {
	for _, era := range h {
		if !era.Since.After(instant) {
			plan = era.Plan
		}
	}
	return plan
}
