package jobs

import (
	"time"

	"bursar/domain/monitor"
)

// SweepStatus is how one of this server's sweeps has fared since it started.
type SweepStatus struct {
	Name string
	// Trouble is what its failure means for the server, if it is a critical sweep.
	Trouble monitor.Kind
	// Succeeded is when a run last ended well, if one has.
	Succeeded time.Time
	// Failures counts the runs that have failed since, and Err is the last one's error.
	Failures int
	Err      error
}

// SweepStatuses returns that of each sweep.
func (r *Runner) SweepStatuses() []SweepStatus {
	statuses := make([]SweepStatus, len(r.plan.sweeps))
	for i, sweep := range r.plan.sweeps {
		sweep.mu.Lock()
		statuses[i] = sweep.status
		sweep.mu.Unlock()
	}
	return statuses
}

// recordRun records how a run ended, and returns how many have failed in a row.
func (s *sweep) recordRun(err error) (failures int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.status.Err = err
	if err == nil {
		s.status.Succeeded, s.status.Failures = time.Now(), 0
	} else {
		s.status.Failures++
	}
	return s.status.Failures
}
