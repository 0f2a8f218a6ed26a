package monitor_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bursar/domain/monitor"
)

func minute(n int) time.Time { return start.Add(time.Duration(n) * time.Minute) }

func TestATroubleThatWasAlertedClearsWhenItEnds(t *testing.T) {
	var log monitor.TroubleLog
	assert.False(t, log.Set(monitor.DiskFull, false, minute(0)))
	assert.True(t, log.Set(monitor.DiskFull, true, minute(0)))
	assert.False(t, log.Set(monitor.DiskFull, true, minute(1)))
	log.NoteAlerted(log.ToAlert(minute(1)), minute(1))

	troubles := log.ToAlert(minute(60))
	require.Len(t, troubles, 1)
	assert.Equal(t, "The disk under the data directory is full.", troubles[0].Message.String())
	assert.Equal(t, 10*time.Minute, troubles[0].Stands)

	assert.True(t, log.Set(monitor.DiskFull, false, minute(61)))
	assert.Empty(t, log.ToAlert(minute(61)))
}

func TestATroubleThatEndedUntoldIsToldForTenMinutes(t *testing.T) {
	var log monitor.TroubleLog
	log.Set(monitor.DatabaseAway, true, minute(0))
	unwritten := log.ToAlert(minute(1))
	log.Set(monitor.DatabaseAway, false, minute(3))
	log.NoteAlerted(unwritten, minute(3)) // it ended while its alert was being written
	assert.False(t, log.Has(monitor.DatabaseAway))

	troubles := log.ToAlert(minute(30))
	require.Len(t, troubles, 1)
	assert.Equal(t, "This is over, after about 3 minutes: The database does not answer.", troubles[0].Message.String())
	log.NoteAlerted(troubles, minute(30))
	log.NoteAlerted(log.ToAlert(minute(32)), minute(32))
	assert.Equal(t, 6*time.Minute, log.ToAlert(minute(34))[0].Stands)
	assert.Empty(t, log.ToAlert(minute(41)))
}
