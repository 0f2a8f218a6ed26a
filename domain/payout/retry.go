package payout

import "time"

const (
	maxDoublings      = 5
	maxProbeDoublings = 3

	// BreakerFailures is how many calls in a row must go unanswered before a
	// channel makes only one call per Backoff.
	BreakerFailures = 5
	// CallbackRest is how long callback_url is left out after Farm has refused it.
	CallbackRest = 24 * time.Hour
	// longestQueue is how long a task may live before that is itself a fault. A device works one task at a time.
	longestQueue = 24 * time.Hour

	// An attempt that was stopped, or whose payout ended without Farm's answer, is
	// still looked up, since a request may arrive late: eagerly at first, and then hourly.
	eagerTries = 10
	watchEvery = time.Hour
	watchFor   = 7 * 24 * time.Hour
)

// Wait returns the pause after the nth fruitless try in a row: Backoff, then
// twice that, and so on up to 32 times Backoff.
func (s Settings) Wait(tries int) time.Duration {
	return s.Backoff << min(max(tries-1, 0), maxDoublings)
}

// ProbeWait is Wait for a paused device or channel. It stops at 8 times Backoff,
// because someone is waiting for work to resume.
func (s Settings) ProbeWait(tries int) time.Duration {
	return s.Wait(min(tries, maxProbeDoublings+1))
}

// CallGap is the least time between two calls.
func (s Settings) CallGap() time.Duration { return time.Second / time.Duration(s.CallsPerSecond) }

// LookUpAfter reports whether the call after the nth fruitless one is a look-up. Every fourth is,
// so that sends which keep failing cannot hide a task that Farm has.
func LookUpAfter(last CallKind, tries int) bool {
	const every = 4
	return last == Send && tries%every == every-1
}

// PullAfter reports whether the nth compensation brings a pull forward. Every fourth does, since
// a line can settle what Farm cannot, unless the channel pulls only on request.
func (s Settings) PullAfter(compensations int) bool {
	const every = 4
	return s.PullEvery != 0 && compensations%every == 0
}

// GivesUp reports whether a task that moves no money has had both its tries and its time.
// One that Farm says is live has a day.
func (s Settings) GivesUp(tries int, age time.Duration, live bool) bool {
	const leastTries = 10
	if live {
		return age > max(longestQueue, s.Timeout)
	}
	return tries >= max(s.MaxCompensations, leastTries) && age > s.Timeout
}

// MayRetry reports whether a payout whose current attempt is proven to have moved no money gets another.
func (p Payout) MayRetry(channel Settings) bool {
	return len(p.Attempts) < channel.MaxAttempts && !p.Current().Stopped
}

// Overdue reports whether a payout has been timed out for so long that it needs an owner, even if its task lives.
func (p Payout) Overdue(now time.Time) bool {
	return p.Compensating(now) && now.Sub(p.TimeoutAt) >= longestQueue
}

// LastCall is how the latest call about an attempt went.
type LastCall struct {
	Attempt int
	Reply   Reply
	Tries   int  // calls in a row that brought no news
	Judged  bool // the attempt's task has ended, and has been through the Gate
	Live    bool // Farm's last word, in this call or before, is that the task is queued or running
}

// UsesCompensation reports whether the call counts towards a dead letter, if it was made after the timeout and settled nothing.
func (c LastCall) UsesCompensation() bool {
	return !c.Live && c.Reply != Barred && !c.Reply.BlamesCallback()
}

// NextCall returns how soon an attempt needs another call, if it does.
func (p Payout) NextCall(now time.Time, channel Settings, last LastCall) (wait time.Duration, needed bool) {
	attempt, ended := p.Attempts[last.Attempt-1], p.State.Ended()
	switch {
	case attempt.Standing == Void:
		return 0, false
	case ended && (last.Judged || attempt.Standing == Unclear || now.Sub(p.UpdatedAt) > watchFor):
		return 0, false
	case ended, attempt.Stopped:
		if last.Tries > eagerTries {
			return watchEvery, true
		}
		return channel.Wait(last.Tries), true
	case p.Dead():
		return 0, false
	case last.Reply.BlamesCallback():
		return 0, true
	case last.Reply == Barred:
		return channel.ProbeWait(last.Tries), true
	case last.Live && p.Overdue(now):
		return max(channel.PollEvery, watchEvery), true
	case last.Live && p.Compensating(now) && last.Reply == Accepted:
		return channel.PollEvery, true
	case p.Compensating(now) && last.Reply == Accepted:
		return channel.Wait(p.Compensations + 1), true
	case p.Compensating(now):
		return channel.Wait(max(p.Compensations+1, last.Tries)), true
	}
	wait = channel.PollEvery
	if last.Reply != Accepted {
		wait = channel.Wait(last.Tries)
	}
	// The first compensation is due one Backoff after the timeout.
	return min(wait, max(p.TimeoutAt.Sub(now), 0)+channel.Backoff), true
}
