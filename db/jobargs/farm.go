// Package jobargs has the arguments of every job, so that a use case can enqueue
// one without importing its worker.
package jobargs

import "github.com/riverqueue/river"

// FarmQueue keeps calls that hang away from all other work.
const FarmQueue = "farm"

// FarmCall asks for the next call about a task at Farm.
type FarmCall struct {
	Task int64 `json:"task"`
}

// Kind names the job.
func (FarmCall) Kind() string { return "farm_call" }

// InsertOpts gives the job one try: when its lease runs out, a sweep makes another.
func (FarmCall) InsertOpts() river.InsertOpts {
	return river.InsertOpts{Queue: FarmQueue, MaxAttempts: 1}
}
