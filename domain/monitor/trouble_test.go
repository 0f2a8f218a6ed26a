package monitor_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"bursar/domain/monitor"
)

func TestACheckIsLateOnlyIfThereWasTimeForIt(t *testing.T) {
	t.Parallel()
	now := time.Date(2026, 3, 10, 9, 0, 0, 0, time.UTC)
	ago := func(hours int) time.Time { return now.Add(-time.Duration(hours) * time.Hour) }
	assert.False(t, monitor.CheckIsLate(ago(47), ago(100), now))
	assert.True(t, monitor.CheckIsLate(ago(49), ago(100), now))
	assert.False(t, monitor.CheckIsLate(ago(200), ago(1), now), "back from a holiday")
	assert.True(t, monitor.CheckIsLate(ago(200), ago(2), now), "restarts do not hide it")
	assert.False(t, monitor.CheckIsLate(time.Time{}, ago(47), now), "a new institution")
	assert.True(t, monitor.CheckIsLate(time.Time{}, ago(49), now))
}

func TestACheckIsDueDaily(t *testing.T) {
	assert.False(t, monitor.CheckIsDue(start, start.Add(day-time.Second)))
	assert.True(t, monitor.CheckIsDue(start, start.Add(day)))
	assert.True(t, monitor.CheckIsDue(time.Time{}, start), "none has finished")
	assert.True(t, monitor.CheckIsDue(start.Add(365*day), start), "it finished under a wrong clock")
}
