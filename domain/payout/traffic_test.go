package payout_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"bursar/domain/payout"
)

func TestAdmit(t *testing.T) {
	const ms = time.Millisecond
	channel := payout.Settings{Backoff: 5 * time.Second, CallsPerSecond: 10}
	const open = payout.BreakerFailures
	for name, c := range map[string]struct {
		traffic  payout.Traffic
		wait     time.Duration
		admitted bool
	}{
		"a free channel":                       {payout.Traffic{}, 0, true},
		"the next slot":                        {payout.Traffic{NextSlot: noon.Add(300 * ms), Calling: 3}, 300 * ms, true},
		"a short line fits in the next second": {payout.Traffic{Ahead: 9}, 0, true},
		"a long line is not jumped":            {payout.Traffic{Ahead: 100}, 9500 * ms, false},
		"no slot is reserved far ahead":        {payout.Traffic{NextSlot: noon.Add(1100 * ms)}, 600 * ms, false},
		"a wait is at most a minute":           {payout.Traffic{Ahead: 5000}, time.Minute, false},
		"too many calls under way":             {payout.Traffic{Calling: payout.MaxCalls}, 500 * ms, false},
		"a slot from a clock that ran ahead":   {payout.Traffic{NextSlot: noon.Add(time.Hour)}, 100 * ms, true},
		"a pause":                              {payout.Traffic{Paused: true}, 40 * time.Second, false},
		"a few failures stop nothing":          {payout.Traffic{Failures: open - 1, RetryAt: noon.Add(time.Second)}, 0, true},
		"an open breaker":                      {payout.Traffic{Failures: open, RetryAt: noon.Add(time.Second)}, time.Second, false},
		"further back behind an open breaker":  {payout.Traffic{Failures: open, RetryAt: noon.Add(time.Second), Ahead: 2}, 11 * time.Second, false},
		"any one call may try the breaker":     {payout.Traffic{Failures: open, RetryAt: noon, Ahead: 50}, 0, true},
		"but not while another is trying it":   {payout.Traffic{Failures: open, RetryAt: noon, Calling: 1}, 5 * time.Second, false},
	} {
		at, admitted := channel.Admit(noon, c.traffic)
		assert.Equal(t, c.admitted, admitted, name)
		assert.Equal(t, c.wait, at.Sub(noon), name)
	}
}

func TestALineUnderAHighRateLimitMovesAsFastAsItsCallsEnd(t *testing.T) {
	channel := payout.Settings{CallsPerSecond: 1000}
	free, _ := channel.Admit(noon, payout.Traffic{Ahead: 640})
	assert.Equal(t, 4500*time.Millisecond, free.Sub(noon))
	full, _ := channel.Admit(noon, payout.Traffic{Ahead: 640, Calling: payout.MaxCalls})
	assert.Equal(t, 9500*time.Millisecond, full.Sub(noon))
}
