package payoutdb

import (
	"context"

	"bursar/db"
	"bursar/domain/payout"
)

// heard is an answer with its meaning.
type heard struct {
	payout.Answer
	Call  FarmCall
	Reply payout.Reply
	Pause payout.Pause
}

// RecordCall keeps a call's answer, acts on it, and says when the task is next due.
// It returns the pause that the answer called for, if any.
func RecordCall(ctx context.Context, tx *db.Tx, call FarmCall, exchange payout.Exchange, intake PullIntake) (payout.Pause, error) {
	p, t, err := lockCall(ctx, tx, call.Task)
	if err != nil {
		return "", err
	}
	h := interpret(call, exchange.Answer)
	if err := keep(ctx, tx, call, exchange, h.Reply); err != nil {
		return "", err
	}
	t.Tries++
	// Sends that keep failing must not hide a task that a look-up would find.
	const lookUpEvery = 4
	t.LookUp = call.Kind == payout.Send && t.Tries%lookUpEvery == lookUpEvery-1
	if h.Task != nil && t.FarmID == "" {
		t.FarmID, t.Tries = h.Task.ID, 0
		if err := adopt(ctx, tx, t); err != nil {
			return "", err
		}
	}
	if t.Purpose != payout.ToPay {
		t.Unanswered = t.Unanswered && h.Reply != payout.NotFound && !h.Reply.QueuedNothing()
	}

	switch t.Purpose {
	case payout.ToPay:
		err = followTransfer(ctx, tx, p, &t, h)
	case payout.ToRecall:
		err = followRecall(ctx, tx, p, &t, h)
	case payout.ToProbe:
		err = followProbe(ctx, tx, call.Channel, &t, h.Reply, h.Task)
	default:
		err = followOther(ctx, tx, intake, p, &t, h)
	}
	if err != nil {
		return "", err
	}
	if err := pause(ctx, tx, call.Channel, t, h.Pause, false); err != nil {
		return "", err
	}
	if err := releaseTask(ctx, tx, t); err != nil {
		return "", err
	}
	return h.Pause, noteAnswer(ctx, tx, call.Channel, h.Answer, h.Reply)
}

func interpret(call FarmCall, answer payout.Answer) heard {
	h := heard{Answer: answer, Call: call}
	if call.Kind == payout.LookUp {
		h.Reply, h.Pause = answer.ToLookUp()
		return h
	}
	if !call.Callback {
		answer.Detail = "" // what was not sent cannot be to blame
	}
	h.Reply, h.Pause = answer.ToPost()
	return h
}

// keep stores the evidence. A look-up that says what the last one said is counted,
// not stored again.
func keep(ctx context.Context, tx *db.Tx, call FarmCall, exchange payout.Exchange, reply payout.Reply) error {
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
func followOther(ctx context.Context, tx *db.Tx, intake PullIntake, p *payout.Payout, t *task, h heard) error {
	channel, ended := h.Call.Channel, payout.Task{}
	switch {
	case t.Outcome != "" && t.Purpose != payout.Foreign:
		t.rest()
		return nil
	case h.Reply == payout.Accepted && h.Task.Ended():
		ended = *h.Task
	case h.Reply == payout.Rejected || h.Reply == payout.KeyConflict || h.Reply == payout.NotFound && t.FarmID != "":
		ended.Errors = []string{describe(h.Answer)}
	case h.Reply == payout.Accepted && t.retry(tx, channel, channel.PollEvery):
		return nil
	case h.Reply != payout.Accepted && t.retry(tx, channel, channel.Wait(t.Tries)):
		return nil
	default:
		ended.Errors = []string{"timeout"}
	}
	t.rest()
	t.Outcome = "ended"
	if err := pause(ctx, tx, channel, *t, ended.DeviceFault(), true); err != nil {
		return err
	}
	switch t.Purpose {
	case payout.ToVerify:
		return verified(ctx, tx, channel, p, t, ended)
	case payout.Foreign:
		return takeForeign(ctx, tx, intake, channel, ended)
	default:
		return pulled(ctx, tx, intake, *t, ended)
	}
}
