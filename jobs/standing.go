package jobs

import (
	"time"

	"bursar/domain/monitor"
)

// Standing is how one of this server's sweeps has fared since it started.
type Standing struct {
	Name string
	// Duty is the trouble that its failure means, if it is one.
	Duty monitor.Kind
	// Succeeded is when a run last ended well, if one has.
	Succeeded time.Time
	// Failures counts the runs that have failed since, and Err is the last one's error.
	Failures int
	Err      error
}

// Standings returns that of each sweep.
func (r *Runner) Standings() []Standing {
	standings := make([]Standing, len(r.plan.sweeps))
	for i, sweep := range r.plan.sweeps {
		sweep.mu.Lock()
		standings[i] = sweep.standing
		sweep.mu.Unlock()
	}
	return standings
}

// note records how a run ended, and returns how many have failed in a row.
func (s *sweep) note(err error) (failures int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.standing.Err = err; err == nil {
		s.standing.Succeeded, s.standing.Failures = time.Now(), 0
	} else {
		s.standing.Failures++
	}
	return s.standing.Failures
}
