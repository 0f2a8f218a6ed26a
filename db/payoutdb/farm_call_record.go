package payoutdb

import (
	"context"
	"time"

	"bursar/db"
	"bursar/domain/payout"
)

// callResult is an answer with its meaning.
type callResult struct {
	payout.Answer
	Call  FarmCall
	Reply payout.Reply
	Pause payout.Pause
}

// Recorded is what came of a call.
type Recorded struct {
	// Pause is the one that the answer called for, if any.
	Pause payout.Pause
	// FailedCompensation is the number of the compensation that the call was, if it settled nothing.
	FailedCompensation int
	// Answer describes what Farm said.
	Answer string
	// DueAt is when the task needs its next call, if it does.
	DueAt *time.Time
}

// RecordCall stores a call's answer, acts on it, and says when the task is next due.
func RecordCall(ctx context.Context, tx *db.Tx, call FarmCall, exchange payout.Exchange, reconciler Reconciler) (Recorded, error) {
	p, t, err := lockCall(ctx, tx, call.Task)
	if err != nil {
		return Recorded{}, err
	}
	compensations, judged := p.Compensations, t.Outcome != ""
	got := callResult{Answer: exchange.Answer, Call: call}
	got.Reply, got.Pause = got.Interpret(call.Kind, call.Callback)
	if err := saveEvidence(ctx, tx, call, exchange, got.Reply); err != nil {
		return Recorded{}, err
	}
	t.Tries++
	t.LookUp = payout.LookUpAfter(call.Kind, t.Tries)
	// A recall leaves Farm's task, and any callback about it, to the task that follows the attempt.
	if got.Task != nil && t.FarmID == "" && t.Purpose != payout.ToRecall {
		t.FarmID, t.Tries = got.Task.ID, 0
		if err := applyEarlyCallback(ctx, tx, t); err != nil {
			return Recorded{}, err
		}
	}
	if t.Purpose != payout.ToPay {
		t.Unanswered = t.Unanswered && got.Reply != payout.NotFound && !got.Reply.QueuedNothing()
	}

	switch t.Purpose {
	case payout.ToPay:
		err = followTransfer(ctx, tx, p, &t, got)
	case payout.ToRecall:
		err = followRecall(ctx, tx, p, &t, got)
	case payout.ToProbe:
		err = followProbe(ctx, tx, call.Channel, &t, got.Reply, got.Task)
	default:
		err = followOther(ctx, tx, reconciler, p, &t, got)
	}
	if err != nil {
		return Recorded{}, err
	}
	if err := pauseDevice(ctx, tx, call.Channel, t, got.Pause, false); err != nil {
		return Recorded{}, err
	}
	if got.Task != nil && !judged {
		if err := pauseForCurrency(ctx, tx, t.Channel, got.Task.Transfer.Currency, tx.Currency); err != nil {
			return Recorded{}, err
		}
	}
	if err := releaseTask(ctx, tx, t); err != nil {
		return Recorded{}, err
	}
	if t.Purpose == payout.ToProbe {
		if err := orderProbes(ctx, tx, call.Channel); err != nil {
			return Recorded{}, err
		}
	}
	recorded := Recorded{Pause: got.Pause, Answer: got.Describe()}
	if p.Compensations > compensations {
		recorded.FailedCompensation = p.Compensations
	}
	if recorded.DueAt, err = db.Value[*time.Time](ctx, tx, `select due_at from farm_tasks where id = $1`, t.ID); err != nil {
		return Recorded{}, err
	}
	callbackRefused := got.Reply == payout.CallbackRefused || call.testsCallback && got.Reply == payout.Accepted
	return recorded, updateBreaker(ctx, tx, call.Channel, got.Answer, callbackRefused)
}

// saveEvidence stores the evidence. A look-up that says what the last one said is counted,
// not stored again.
func saveEvidence(ctx context.Context, tx *db.Tx, call FarmCall, exchange payout.Exchange, reply payout.Reply) error {
	answer := exchange.Answer
	if call.Kind == payout.Send {
		_, err := tx.Exec(ctx, `
			update farm_calls set request = $2, status = $3, body = $4, detail = $5, reply = $6, last_at = $7 where id = $1`,
			call.evidence, exchange.Request, answer.Status, exchange.Body, answer.Detail, reply, tx.Now)
		return err
	}
	_, err := tx.Exec(ctx, `
		with same as (
			update farm_calls set times = times + 1, last_at = $7
			where id = (select max(id) from farm_calls where task = $1 and kind <> 'callback')
				and (request, status, body) = ($2, $3, $4) returning id
		)
		insert into farm_calls (task, kind, request, status, body, detail, reply, at, last_at)
		select $1, 'look_up', $2, $3, $4, $5, $6, $7, $7 where not exists (select from same)`,
		call.Task, exchange.Request, answer.Status, exchange.Body, answer.Detail, reply, tx.Now)
	return err
}

// followOther follows a task that moves no money to its end, or gives it up.
func followOther(ctx context.Context, tx *db.Tx, reconciler Reconciler, p *payout.Payout, t *task, got callResult) error {
	channel, ended := got.Call.Channel, payout.Task{}
	switch {
	case t.Outcome != "" && t.Purpose != payout.Foreign:
		t.unschedule()
		return nil
	case got.Reply == payout.Accepted && got.Task.Ended():
		ended = *got.Task
	case got.Reply == payout.Rejected || got.Reply == payout.KeyConflict || got.Reply == payout.NotFound && t.FarmID != "":
		ended.Errors = []string{got.Describe()}
	case got.Reply == payout.Accepted && t.retry(tx, channel, channel.PollEvery, got.Task.Live()):
		return nil
	case got.Reply != payout.Accepted && t.retry(tx, channel, channel.Wait(t.Tries), false):
		return nil
	default:
		ended.Errors = []string{"timeout"}
	}
	t.unschedule()
	t.Outcome = "ended"
	if err := pauseDevice(ctx, tx, channel, *t, ended.DeviceFault(), true); err != nil {
		return err
	}
	if t.Purpose == payout.ToVerify {
		return applyVerification(ctx, tx, channel, p, t, ended)
	}
	// Lines and balances in another currency must not reach the books.
	if paused, err := isPausedForCurrency(ctx, tx, t.Channel); err != nil || paused && ended.Type != payout.Transfer {
		return err
	}
	if t.Purpose == payout.Foreign {
		return applyForeignTask(ctx, tx, reconciler, channel, ended)
	}
	return advanceRound(ctx, tx, reconciler, *t, ended)
}
