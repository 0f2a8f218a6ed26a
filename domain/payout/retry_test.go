package payout_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"bursar/domain/ledger"
	"bursar/domain/payout"
)

func TestWaitsDoubleUpToALimit(t *testing.T) {
	settings := payout.Settings{Backoff: 250 * time.Millisecond}
	for tries, want := range map[int]int64{0: 250, 1: 250, 2: 500, 3: 1000, 6: 8000, 10_000: 8000} {
		assert.Equal(t, want, settings.Wait(tries).Milliseconds())
	}
	assert.Equal(t, 2*time.Second, settings.ProbeWait(50))
}

func TestEveryFourthTryIsALookUp(t *testing.T) {
	var lookUps []int
	last := payout.Send
	for try := 2; try <= 12; try++ {
		if payout.LookUpAfter(last, try-1) {
			last, lookUps = payout.LookUp, append(lookUps, try)
		} else {
			last = payout.Send
		}
	}
	assert.Equal(t, []int{4, 8, 12}, lookUps)
	assert.False(t, payout.LookUpAfter(payout.LookUp, 3))
}

func TestEveryFourthCompensationPullsUnlessPullsAreOff(t *testing.T) {
	on := payout.Settings{PullEvery: time.Hour}
	for compensations, want := range map[int]bool{1: false, 3: false, 4: true, 5: false, 8: true} {
		assert.Equal(t, want, on.PullAfter(compensations), compensations)
	}
	assert.False(t, payout.Settings{}.PullAfter(4))
}

func TestATaskThatMovesNoMoneyGetsBothItsTriesAndItsTime(t *testing.T) {
	settings := payout.Settings{MaxCompensations: 20, Timeout: time.Minute}
	assert.True(t, settings.GivesUp(20, 2*time.Minute, false))
	assert.False(t, settings.GivesUp(19, time.Hour, false))
	assert.False(t, settings.GivesUp(500, time.Minute, false))

	settings.MaxCompensations = 1
	assert.False(t, settings.GivesUp(9, time.Hour, false), "never fewer than ten")
	assert.True(t, settings.GivesUp(10, time.Hour, false))
}

func TestRetriesEndAtTheLimitOrAStop(t *testing.T) {
	three := payout.Settings{MaxAttempts: 3}
	assert.True(t, approved(ledger.BankSubmitted, void, void).MayRetry(three))
	assert.False(t, approved(ledger.BankSubmitted, void, void, void).MayRetry(three))
	assert.False(t, approved(ledger.Timeout, with(void, func(a *payout.Attempt) { a.Stopped = true })).MayRetry(three))
}

func TestNextCall(t *testing.T) {
	const (
		never  = time.Duration(-1)
		second = time.Second
		week   = 7 * 24 * time.Hour
	)
	channel := payout.Settings{Backoff: 5 * second, PollEvery: 15 * second}
	sent := func(a payout.Attempt, timeLeft time.Duration) payout.Payout {
		return with(approved(ledger.BankSubmitted, a), func(p *payout.Payout) { p.TimeoutAt = noon.Add(timeLeft) })
	}
	timedOut := func(a payout.Attempt, compensations int) payout.Payout {
		return with(approved(ledger.Timeout, a), func(p *payout.Payout) { p.TimeoutAt, p.Compensations = noon, compensations })
	}
	ruledFailed := func(ago time.Duration) payout.Payout {
		return with(approved(ledger.Failed, stopped), func(p *payout.Payout) { p.UpdatedAt = noon.Add(-ago) })
	}
	for name, c := range map[string]struct {
		payout payout.Payout
		reply  payout.Reply
		tries  int
		judged bool
		want   time.Duration
	}{
		"a running task is polled":              {sent(working, time.Hour), payout.Accepted, 0, false, 15 * second},
		"no answer backs off":                   {sent(unanswered, time.Hour), payout.Unanswered, 3, false, 20 * second},
		"no wait goes far past the timeout":     {sent(unanswered, 2*second), payout.Unanswered, 6, false, 7 * second},
		"a refused callback is retried at once": {sent(refused, time.Hour), payout.CallbackRefused, 1, false, 0},
		"a pause backs off like a probe":        {sent(refused, time.Hour), payout.Barred, 9, false, 40 * second},
		"compensations double":                  {timedOut(working, 2), payout.Accepted, 6, false, 20 * second},
		"or back off, if that is longer":        {timedOut(unanswered, 2), payout.Unanswered, 5, false, 80 * second},
		"a dead letter is left alone":           {dead(timedOut(working, 20)), payout.Accepted, 0, false, never},
		"a void attempt is over":                {sent(void, time.Hour), payout.Accepted, 0, true, never},
		"a paid one is over":                    {approved(ledger.Success, paid), payout.Accepted, 0, true, never},
		"one that a line settled is followed":   {approved(ledger.Success, paid), payout.Accepted, 2, false, 10 * second},
		"an unclear one ends with its payout":   {approved(ledger.Failed, unclear), payout.Accepted, 0, false, never},
		"a stopped one is looked up eagerly":    {timedOut(stopped, 0), payout.NotFound, 10, false, 160 * second},
		"then hourly, even as a dead letter":    {dead(timedOut(stopped, 20)), payout.NotFound, 11, false, time.Hour},
		"for a week after its ruling":           {ruledFailed(week), payout.NotFound, 200, false, time.Hour},
		"and no longer":                         {ruledFailed(week + second), payout.NotFound, 200, false, never},
	} {
		wait, needed := c.payout.NextCall(noon, channel, payout.LastCall{Attempt: 1, Reply: c.reply, Tries: c.tries, Judged: c.judged})
		if !needed {
			wait = never
		}
		assert.Equal(t, c.want, wait, name)
	}
}

func TestALiveTaskIsFollowedToItsEnd(t *testing.T) {
	const day = 24 * time.Hour
	channel := payout.DefaultSettings(payout.ByFarm)
	p := with(approved(ledger.Timeout, working), func(p *payout.Payout) { p.TimeoutAt, p.Compensations = noon, 4 })
	live := payout.LastCall{Attempt: 1, Reply: payout.Accepted, Live: true}
	for late, want := range map[time.Duration]time.Duration{0: channel.PollEvery, day - 1: channel.PollEvery, day: time.Hour, 30 * day: time.Hour} {
		wait, needed := p.NextCall(noon.Add(late), channel, live)
		assert.True(t, needed, late)
		assert.Equal(t, want, wait, late)
		assert.Equal(t, late >= day, p.Overdue(noon.Add(late)), late)
	}
	assert.False(t, live.UsesCompensation())
	assert.False(t, payout.LastCall{Reply: payout.Unanswered, Live: true}.UsesCompensation(), "an outage does not end the task")
	assert.False(t, payout.LastCall{Reply: payout.CallbackDoubted}.UsesCompensation())
	assert.True(t, payout.LastCall{Reply: payout.Unanswered}.UsesCompensation())

	assert.False(t, channel.GivesUp(5000, day, true), "nor is one that moves no money given up")
	assert.True(t, channel.GivesUp(0, day+1, true))
}
