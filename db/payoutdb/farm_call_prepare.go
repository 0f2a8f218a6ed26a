package payoutdb

import (
	"context"
	"encoding/json"

	"bursar/db"
	"bursar/db/ledgerdb"
	"bursar/domain/payout"
	"bursar/domain/ref"
)

// FarmCall is what to ask Farm. A look-up is by FarmID if there is one, and otherwise
// by the order's key.
type FarmCall struct {
	Slot
	Kind     payout.CallKind // "" if no call is needed after all
	Order    payout.Order
	FarmID   string
	Callback bool // whether a send carries callback_url

	evidence     int64 // the record of a send
	compensation bool
	// testsCallback says that the send repeats, without callback_url, one that was refused with it.
	testsCallback bool
}

// PrepareCall decides on the call for a claimed task. A send is on record once this
// commits, whether or not it then leaves.
func PrepareCall(ctx context.Context, tx *db.Tx, slot Slot, publicURL string) (FarmCall, error) {
	p, t, err := lockCall(ctx, tx, slot.Task)
	if err != nil {
		return FarmCall{}, err
	}
	// Its address may have changed since the task was claimed.
	if slot.Channel, err = holdChannel(ctx, tx, slot.Channel.Code); err != nil {
		return FarmCall{}, err
	}
	link, err := readLink(ctx, tx, t.Channel)
	if err != nil {
		return FarmCall{}, err
	}
	// The settings are sealed and the pause is not, so the settings have the last word.
	if err := pauseForCurrency(ctx, tx, t.Channel, slot.Channel.Currency, tx.Currency); err != nil {
		return FarmCall{}, err
	}
	paused, err := pausedFor(ctx, tx, t)
	if err != nil {
		return FarmCall{}, err
	}
	if t.Purpose == payout.ToProbe {
		paused = ""
	}
	if t.Purpose == payout.Foreign {
		ours, err := forwardHint(ctx, tx, t)
		if err != nil {
			return FarmCall{}, err
		}
		if ours {
			return FarmCall{}, finishTask(ctx, tx, t)
		}
	}
	call := FarmCall{Slot: slot, Order: t.Order, FarmID: t.FarmID, Callback: slot.Channel.CallsBack(t.Order, publicURL) && !link.CallbackRefused}
	maySend := t.Purpose != payout.ToPay || p.MaySend(t.Attempt)
	lacksCode := t.Purpose == payout.ToPay && !p.Tampered && payout.ByFarm.CheckPayee(p.Payee) != nil
	mayResend := maySend && paused == "" && !lacksCode && (t.Purpose != payout.ToPay || !tx.Behind)
	switch {
	case link.Open || paused.StopsLookUps():
	case t.Purpose == payout.ToRecall && !tx.Behind:
		return call, finishTask(ctx, tx, t)
	case t.Purpose == payout.ToRecall, t.FarmID != "", t.Conflict, t.Unanswered && (t.LookUp || !mayResend):
		call.Kind = payout.LookUp
	case !maySend:
		return call, finishTask(ctx, tx, t)
	case lacksCode:
		if err := stopForBankCode(ctx, tx, p); err != nil {
			return FarmCall{}, err
		}
		return call, finishTask(ctx, tx, t)
	case t.Purpose == payout.ToPay && checkSending(ctx, tx, t.Channel) != nil:
		t.dueIn(tx, slot.Channel.Backoff)
	case paused == "":
		if call.Kind, err = prepareSend(ctx, tx, &call, p, &t); err != nil {
			return FarmCall{}, err
		}
	}
	if err := clearHint(ctx, tx, t.ID); err != nil {
		return FarmCall{}, err
	}
	if call.Kind == "" {
		return call, releaseTask(ctx, tx, t)
	}
	call.compensation = t.Purpose == payout.ToPay && paused == "" && p.Compensating(tx.Now)
	return call, nil
}

// lockCall locks a task, and before it the payout that it is about, if any.
func lockCall(ctx context.Context, tx *db.Tx, id TaskID) (*payout.Payout, task, error) {
	var p payout.Payout
	about, err := db.Value[ref.ID](ctx, tx, `select payout_id from farm_tasks where id = $1`, id)
	if err != nil {
		return nil, task{}, err
	}
	if !about.IsZero() {
		if p, err = Lock(ctx, tx, about); err != nil {
			return nil, task{}, err
		}
	}
	t, err := lockTask(ctx, tx, id)
	if err != nil {
		return nil, task{}, err
	}
	return &p, t, nil
}

// clearHint marks a hint as acted on.
func clearHint(ctx context.Context, tx *db.Tx, id TaskID) error {
	_, err := tx.Exec(ctx, `update farm_tasks set hinted = false where id = $1 and hinted`, id)
	return err
}

// finishTask ends a task that needs no call, hinted or not.
func finishTask(ctx context.Context, tx *db.Tx, t task) error {
	if err := clearHint(ctx, tx, t.ID); err != nil {
		return err
	}
	t.unschedule()
	return releaseTask(ctx, tx, t)
}

func prepareSend(ctx context.Context, tx *db.Tx, call *FarmCall, p *payout.Payout, t *task) (payout.CallKind, error) {
	if t.Purpose == payout.ToPay {
		sent, err := Guarded(ctx, tx, p, func(tx *db.Tx) error { return sendTransfer(ctx, tx, p, *t, call.Channel) })
		if !sent {
			t.unschedule()
			return "", err
		}
		if p.Suspect {
			t.dueIn(tx, call.Channel.Backoff)
			return "", nil
		}
	} else if t.Order.Type == payout.Transfer {
		t.unschedule() // only an edit outside Bursar leads here
		return "", nil
	}
	order, err := json.Marshal(t.Order)
	if err != nil {
		return "", err
	}
	call.testsCallback, err = db.Value[bool](ctx, tx,
		`select coalesce((select reply = $2 from farm_calls where task = $1 and kind = 'send' order by id desc limit 1), false)`, t.ID, payout.CallbackDoubted)
	if err != nil {
		return "", err
	}
	call.Callback = call.Callback && !call.testsCallback
	call.evidence, err = db.Value[int64](ctx, tx, `
		with marked as (update farm_tasks set unanswered = true where id = $1)
		insert into farm_calls (task, kind, at, last_at, request) values ($1, 'send', $2, $2, $3) returning id`, t.ID, tx.Now, string(order))
	return payout.Send, err
}

// sendTransfer lets the stored order go only if it is the one that the sealed
// payout calls for, and the payout is no Suspect.
func sendTransfer(ctx context.Context, tx *db.Tx, p *payout.Payout, t task, channel payout.Channel) error {
	from, err := ledgerdb.BankAccount(ctx, tx, p.BankAccount)
	if err != nil {
		return err
	}
	if t.Order != p.Order(from) || t.Channel != p.Channel {
		return errTampered
	}
	if err := Screen(ctx, tx, p); err != nil || p.Suspect {
		return err
	}
	return RecordSend(ctx, tx, p, channel)
}
