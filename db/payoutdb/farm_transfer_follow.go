package payoutdb

import (
	"context"

	"bursar/db"
	"bursar/db/ledgerdb"
	"bursar/domain/ledger"
	"bursar/domain/payout"
	"bursar/domain/phrase"
)

// followTransfer acts on an answer about an attempt.
func followTransfer(ctx context.Context, tx *db.Tx, p *payout.Payout, t *task, got callResult) error {
	if err := sealTaskID(ctx, tx, p, *t, got); err != nil {
		return err
	}
	before := *t
	done, err := Guarded(ctx, tx, p, func(tx *db.Tx) error {
		if !aboutAttempt(*p, *t, got.Call) {
			return errTampered
		}
		if err := applyReply(ctx, tx, p, t, got); err != nil {
			return err
		}
		if lastCall(*p, *t, got).Live {
			return awaitLiveTask(ctx, tx, p)
		}
		return compensate(ctx, tx, p, *t, got)
	})
	if !done {
		*t = before
		t.unschedule()
		return err
	}
	if wait, needed := p.NextCall(tx.Now, got.Call.Channel.Settings, lastCall(*p, *t, got)); needed {
		t.dueIn(tx, wait)
	} else {
		t.unschedule()
	}
	return nil
}

func lastCall(p payout.Payout, t task, got callResult) payout.LastCall {
	judged := t.Outcome != ""
	return payout.LastCall{
		Attempt: t.Attempt, Reply: got.Reply, Tries: t.Tries, Judged: judged,
		Live: !judged && !t.Conflict && p.Attempts[t.Attempt-1].Standing == payout.Working,
	}
}

// awaitLiveTask keeps a payout that Farm may yet pay from being a dead letter, and gives it an owner once it is overdue.
func awaitLiveTask(ctx context.Context, tx *db.Tx, p *payout.Payout) error {
	if err := revive(ctx, tx, p); err != nil || !p.Overdue(tx.Now) {
		return err
	}
	return openDoubt(ctx, tx, p, outcomeUnknown,
		phrase.Say("Farm has not finished this transfer a day after its timeout, and may yet pay it. Ask whoever runs Farm."))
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

// sealTaskID seals the id that Farm gave for the attempt's key.
func sealTaskID(ctx context.Context, tx *db.Tx, p *payout.Payout, t task, got callResult) error {
	if got.Task == nil || !aboutAttempt(*p, t, got.Call) || p.Attempts[t.Attempt-1].TaskID != "" {
		return nil
	}
	a := p.Attempts[t.Attempt-1]
	a.TaskID = got.Task.ID
	return SaveAttempt(ctx, tx, p, a)
}

func applyReply(ctx context.Context, tx *db.Tx, p *payout.Payout, t *task, got callResult) error {
	a := p.Attempts[t.Attempt-1]
	if got.Reply.QueuedNothing() && got.Call.Kind == payout.Send {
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
		return setTrouble(ctx, tx, p, trouble)
	}
	switch {
	case got.Reply == payout.KeyConflict, got.Reply == payout.Accepted && t.Conflict:
		return applyKeyConflict(ctx, tx, p, t, got.Task)
	case got.Reply == payout.Accepted:
		return judgeTransfer(ctx, tx, got.Call.Channel, p, t, *got.Task)
	case got.Reply == payout.Rejected:
		return applyRejection(ctx, tx, p, t, got)
	case got.Reply == payout.NotFound:
		return applyNotFound(ctx, tx, p, a, *t)
	case got.Reply == payout.Barred:
		return explain(got.Pause.Waiting())
	case got.Reply == payout.Unanswered:
		return explain(phrase.Say("Farm gave no usable answer ({0}).", got.Describe()))
	default:
		return nil
	}
}

// applyRejection fails the payout, unless an earlier send may have been queued: Farm
// checks a request before it looks for its key.
func applyRejection(ctx context.Context, tx *db.Tx, p *payout.Payout, t *task, got callResult) error {
	if t.Attempt != len(p.Attempts) || !p.State.InTransit() {
		return nil
	}
	if p.Current().NeverArrived() {
		return Fail(ctx, tx, p, phrase.Say("Farm rejected the request ({0}).", got.Describe()))
	}
	t.LookUp = true
	return setTrouble(ctx, tx, p,
		phrase.Say("Farm rejected the request ({0}), but an earlier send went unanswered and may have arrived.", got.Describe()))
}

// applyKeyConflict never leads to a new key. The other request's task says nothing about
// this payout, and is followed only to learn when it has ended.
func applyKeyConflict(ctx context.Context, tx *db.Tx, p *payout.Payout, t *task, other *payout.Task) error {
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
	return MarkUnknown(ctx, tx, p, phrase.Say("Farm already has another request under this payout’s key."))
}

// applyNotFound notes a look-up that found nothing. It counts only once the sending has
// stopped, and then only towards a ruling by two people.
func applyNotFound(ctx context.Context, tx *db.Tx, p *payout.Payout, a payout.Attempt, t task) error {
	if a.Standing == payout.Working {
		a.Standing = payout.Open // its id is kept, so it is never sent again
		if err := setTrouble(ctx, tx, p, phrase.Say("Farm no longer knows the task that it took.")); err != nil {
			return err
		}
	}
	if a.Stopped && a.Standing == payout.Open && t.Attempt == len(p.Attempts) {
		a.MissingAt = tx.Now
		if a.MissingSince.IsZero() {
			a.MissingSince = tx.Now
		}
	}
	return SaveAttempt(ctx, tx, p, a)
}

// compensate counts a call that did not settle a timeout.
func compensate(ctx context.Context, tx *db.Tx, p *payout.Payout, t task, got callResult) error {
	fruitless := got.Call.compensation && lastCall(*p, t, got).UsesCompensation() && p.State == ledger.Timeout && t.Attempt == len(p.Attempts)
	if !fruitless || p.Dead() || p.Current().Standing == payout.Void {
		return nil
	}
	channel := got.Call.Channel
	if err := CountCompensation(ctx, tx, p, channel); err != nil {
		return err
	}
	if !channel.PullAfter(p.Compensations) {
		return nil
	}
	from, err := ledgerdb.BankAccount(ctx, tx, p.BankAccount)
	if err != nil {
		return err
	}
	return startPull(ctx, tx, from)
}
