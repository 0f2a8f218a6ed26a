package payout

import "time"

const (
	// MaxCalls is the most calls that a channel has under way.
	MaxCalls = 32
	// slotsAhead is how far ahead a call may reserve its instant. Those further back in line wait with none.
	slotsAhead = time.Second
	// How long a call is guessed to take: usually, and while all MaxCalls are under way. Too long a guess holds
	// a line below its rate limit, and too short a one wakes tasks that can only wait again.
	usualCall, slowCall = 250 * time.Millisecond, 500 * time.Millisecond
	// longestWait bounds a task's wait in line, which is only an estimate.
	longestWait = time.Minute
)

// Traffic is what a task that is due finds on its channel, across all servers.
type Traffic struct {
	// Paused says that the channel, or the device that the task needs, takes no calls.
	Paused bool
	// Failures counts the calls in a row that went unanswered, and RetryAt is one Backoff after the last.
	Failures int
	RetryAt  time.Time
	// Calling counts the calls under way, and Ahead the tasks that have waited in line for longer.
	Calling, Ahead int
	// NextSlot is the first instant that the rate limit leaves free.
	NextSlot time.Time
}

// Admit returns the instant at which a task may make its call. If it may not, that is when it should look again.
func (s Settings) Admit(now time.Time, t Traffic) (at time.Time, admitted bool) {
	later := func(wait time.Duration) (time.Time, bool) { return now.Add(min(wait, longestWait)), false }
	switch {
	case t.Paused:
		return later(s.ProbeWait(maxProbeDoublings + 1)) // the end of the pause wakes it sooner
	case t.Failures >= BreakerFailures && (t.RetryAt.After(now) || t.Calling > 0):
		// Only the head of the line keeps watch. The answer that closes the breaker wakes the rest.
		wait := t.RetryAt.Sub(now)
		if wait <= 0 {
			wait = s.Backoff
		}
		return later(wait + time.Duration(t.Ahead)*s.Backoff)
	}
	line := max(t.NextSlot.Sub(now), 0)
	if line > 5*slotsAhead {
		line = s.CallGap() // a server whose clock ran ahead must not block the channel
	}
	// However high the rate limit, a long line moves no faster than its calls end.
	call := usualCall
	if t.Calling >= MaxCalls {
		call = slowCall
	}
	queue := time.Duration(t.Ahead) * max(s.CallGap(), call/MaxCalls)
	if t.Calling >= MaxCalls || t.Failures < BreakerFailures && queue >= slotsAhead || line > slotsAhead {
		return later(max(line+queue-slotsAhead/2, slotsAhead/2))
	}
	return now.Add(line), true
}
