package payoutdb

import (
	"context"
	"time"

	"bursar/db"
	"bursar/db/ledgerdb"
	"bursar/domain/ledger"
	"bursar/domain/payout"
	"bursar/domain/phrase"
)

// followTransfer acts on an answer about an attempt.
func followTransfer(ctx context.Context, tx *db.Tx, p *payout.Payout, t *task, h heard) error {
	if err := noteTask(ctx, tx, p, *t, h); err != nil {
		return err
	}
	before := *t
	done, err := Guarded(ctx, tx, p, func(tx *db.Tx) error {
		if !aboutAttempt(*p, *t, h.Call) {
			return ErrTampered
		}
		if err := hear(ctx, tx, p, t, h); err != nil {
			return err
		}
		return compensate(ctx, tx, p, *t, h)
	})
	if !done {
		*t = before
		t.rest()
		return err
	}
	if wait, more := nextCall(tx.Now, *p, *t, h); more {
		t.again(tx, wait)
	} else {
		t.rest()
	}
	return nil
}

// aboutAttempt reports whether a call asked about the sealed attempt. The row of a
// task has no seal, and another task's failure must not pass for this one's.
func aboutAttempt(p payout.Payout, t task, call FarmCall) bool {
	if t.Attempt < 1 || t.Attempt > len(p.Attempts) {
		return false
	}
	a := p.Attempts[t.Attempt-1]
	return call.Order.Key == a.Key && (call.FarmID == "" || call.FarmID == a.TaskID)
}

// noteTask seals the id that Farm gave for the attempt's key.
func noteTask(ctx context.Context, tx *db.Tx, p *payout.Payout, t task, h heard) error {
	if h.Task == nil || !aboutAttempt(*p, t, h.Call) || p.Attempts[t.Attempt-1].TaskID != "" {
		return nil
	}
	a := p.Attempts[t.Attempt-1]
	a.TaskID = h.Task.ID
	return SaveAttempt(ctx, tx, p, a)
}

func hear(ctx context.Context, tx *db.Tx, p *payout.Payout, t *task, h heard) error {
	a := p.Attempts[t.Attempt-1]
	if h.Reply.QueuedNothing() && h.Call.Kind == payout.Send {
		a.OpenSends--
		t.Unanswered = a.OpenSends > 0
		if err := SaveAttempt(ctx, tx, p, a); err != nil {
			return err
		}
	}
	explain := func(trouble phrase.Message) error {
		if a.Standing != payout.Open && a.Standing != payout.Working {
			return nil
		}
		return Explain(ctx, tx, p, trouble)
	}
	switch {
	case h.Reply == payout.KeyConflict, h.Reply == payout.Accepted && t.Conflict:
		return conflicted(ctx, tx, p, t, h.Task)
	case h.Reply == payout.Accepted:
		return judgeTransfer(ctx, tx, h.Call.Channel, p, t, *h.Task)
	case h.Reply == payout.Rejected:
		return rejected(ctx, tx, p, t, h)
	case h.Reply == payout.NotFound:
		return missing(ctx, tx, p, a, *t)
	case h.Reply == payout.Barred:
		return explain(h.Pause.Waiting())
	case h.Reply == payout.Unanswered:
		return explain(phrase.Say("Farm gave no usable answer ({0}).", describe(h.Answer)))
	default:
		return nil
	}
}

// rejected fails the payout, unless an earlier send may have been queued: Farm
// checks a request before it looks for its key.
func rejected(ctx context.Context, tx *db.Tx, p *payout.Payout, t *task, h heard) error {
	if t.Attempt != len(p.Attempts) || !p.State.InTransit() {
		return nil
	}
	if p.Current().NeverArrived() {
		return Fail(ctx, tx, p, phrase.Say("Farm rejected the request ({0}).", describe(h.Answer)))
	}
	t.LookUp = true
	return Explain(ctx, tx, p,
		phrase.Say("Farm rejected the request ({0}), but an earlier send went unanswered and may have arrived.", describe(h.Answer)))
}

// conflicted never leads to a new key. The other request's task says nothing about
// this payout, and is followed only to learn when it has ended.
func conflicted(ctx context.Context, tx *db.Tx, p *payout.Payout, t *task, other *payout.Task) error {
	known := t.Conflict
	t.Conflict = true
	if a := p.Attempts[t.Attempt-1]; a.Standing == payout.Open || a.Standing == payout.Working {
		a.Standing = payout.Working
		if other != nil && other.Ended() {
			a.Standing = payout.Unclear
		}
		if err := SaveAttempt(ctx, tx, p, a); err != nil {
			return err
		}
	}
	if known {
		return nil
	}
	return Unknown(ctx, tx, p, phrase.Say("Farm already has another request under this payout’s key."))
}

// missing notes a look-up that found nothing. It counts only once the sending has
// stopped, and then only towards a ruling by two people.
func missing(ctx context.Context, tx *db.Tx, p *payout.Payout, a payout.Attempt, t task) error {
	if a.Standing == payout.Working {
		a.Standing = payout.Open // its id is kept, so it is never sent again
		if err := Explain(ctx, tx, p, phrase.Say("Farm no longer knows the task that it took.")); err != nil {
			return err
		}
	}
	if a.Stopped && a.Standing == payout.Open && t.Attempt == len(p.Attempts) {
		if a.MissingAt = tx.Now; a.MissingSince.IsZero() {
			a.MissingSince = tx.Now
		}
	}
	return SaveAttempt(ctx, tx, p, a)
}

// Every so many compensations bring a pull forward, since a line can settle what
// Farm cannot.
const pullEveryCompensations = 4

func compensate(ctx context.Context, tx *db.Tx, p *payout.Payout, t task, h heard) error {
	fruitless := h.Call.compensation && h.Reply != payout.Barred && p.State == ledger.Timeout && t.Attempt == len(p.Attempts)
	if !fruitless || p.Dead() || p.Current().Standing == payout.Void {
		return nil
	}
	channel := h.Call.Channel
	if err := Compensated(ctx, tx, p, channel); err != nil || channel.PullEvery == 0 || p.Compensations%pullEveryCompensations != 0 {
		return err
	}
	from, err := ledgerdb.BankAccount(ctx, tx, p.BankAccount)
	if err != nil {
		return err
	}
	return startPull(ctx, tx, from)
}

const (
	// An attempt that was stopped, or whose payout ended without Farm's word, is
	// still looked up: a request may arrive late.
	watchEvery = time.Hour
	watchFor   = 7 * 24 * time.Hour
	eagerTries = 10
)

// nextCall returns how soon the attempt needs another call, if it does.
func nextCall(now time.Time, p payout.Payout, t task, h heard) (time.Duration, bool) {
	channel, a := h.Call.Channel, p.Attempts[t.Attempt-1]
	switch {
	case a.Standing == payout.Void, t.Outcome != "" && p.State.Ended():
		return 0, false
	case p.State.Ended() && (a.Standing == payout.Unclear || now.Sub(p.UpdatedAt) > watchFor):
		return 0, false
	case p.State.Ended(), a.Stopped:
		if t.Tries > eagerTries {
			return watchEvery, true
		}
		return channel.Wait(t.Tries), true
	case p.Dead():
		return 0, false
	case h.Reply == payout.CallbackRefused:
		return 0, true
	case h.Reply == payout.Barred:
		return channel.ProbeWait(t.Tries), true
	case p.Compensating(now):
		return channel.Wait(max(p.Compensations+1, count(h.Reply != payout.Accepted)*t.Tries)), true
	}
	wait := channel.PollEvery
	if h.Reply != payout.Accepted {
		wait = channel.Wait(t.Tries)
	}
	return min(wait, max(p.TimeoutAt.Sub(now), 0)+channel.Backoff), true
}
