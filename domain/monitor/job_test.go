package monitor_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"bursar/domain/access"
	"bursar/domain/monitor"
)

func TestAScheduleIsOverdueOnlyLongAfterItsTime(t *testing.T) {
	ran := time.Date(2026, 3, 2, 9, 0, 0, 0, time.UTC)
	for schedule, limit := range map[monitor.Schedule]time.Duration{monitor.Alerts: 6 * time.Minute, monitor.Tidying: 20 * time.Minute} {
		run := monitor.ScheduleRun{Schedule: schedule, RanAt: ran}
		assert.False(t, run.Overdue(ran.Add(limit)), schedule)
		assert.True(t, run.Overdue(ran.Add(limit+time.Second)), schedule)
	}
	assert.False(t, monitor.ScheduleRun{Schedule: monitor.Alerts}.Overdue(ran), "it has not run yet")
}

func TestWorkThatKeepsFailingIsFoundOnceForEachKind(t *testing.T) {
	work := monitor.Work{
		Schedules: []monitor.ScheduleRun{{Schedule: monitor.Alerts, Failures: 2}, {Schedule: monitor.Tidying, Failures: 3, Error: "secret"}},
		Failing: []monitor.FailingJob{
			{Kind: monitor.ExchangePoll, Failures: 2}, {Kind: "reconcile", Failures: 3}, {Kind: "reconcile", Failures: 4, Shared: true},
		},
	}
	var said []string
	for _, finding := range work.Findings() {
		said = append(said, finding.Message.String())
	}
	assert.Equal(t, []string{"“Erase expired uploads, nonces and logs” keeps failing.", "“Reconcile a bank account” keeps failing."}, said)
}

func TestOnlyAnAdministratorReadsTheErrorsOfSharedWork(t *testing.T) {
	work := monitor.Work{
		Schedules: []monitor.ScheduleRun{{Error: "ours"}, {Error: "anyone’s", Shared: true}},
		Failing:   []monitor.FailingJob{{Error: "ours"}, {Error: "anyone’s", Shared: true}},
	}
	assert.Equal(t, monitor.Work{
		Schedules: []monitor.ScheduleRun{{Error: "ours"}, {Shared: true}},
		Failing:   []monitor.FailingJob{{Error: "ours"}, {Shared: true}},
	}, work.For(access.Staff(1, "a", access.Supervisor)))
	assert.Equal(t, "anyone’s", work.For(access.Staff(1, "a", access.Admin)).Failing[1].Error)
}
