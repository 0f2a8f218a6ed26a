package jobargs

import (
	"github.com/riverqueue/river"
	"github.com/riverqueue/river/rivertype"

	"bursar/domain/monitor"
)

// RunSchedule asks for one run of a schedule.
type RunSchedule struct {
	Schedule monitor.Schedule `json:"schedule"`
}

// Kind names the job.
func (RunSchedule) Kind() string { return "schedule" }

// InsertOpts gives the job one try, since its next run is the retry, and lets no runs pile up.
func (job RunSchedule) InsertOpts() river.InsertOpts {
	options := river.InsertOpts{Queue: ScheduleQueue, MaxAttempts: 1}
	switch job.Schedule {
	case monitor.Repair:
		return options // if it were unique, a run that was killed would keep out the one that frees it
	case monitor.Pulls:
		options.Queue = CallQueue
	}
	options.UniqueOpts = river.UniqueOpts{ByArgs: true, ByState: []rivertype.JobState{
		rivertype.JobStatePending, rivertype.JobStateScheduled, rivertype.JobStateAvailable, rivertype.JobStateRunning,
	}}
	return options
}
