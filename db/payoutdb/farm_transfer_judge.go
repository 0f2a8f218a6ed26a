package payoutdb

import (
	"context"
	"strings"
	"time"

	"bursar/db"
	"bursar/domain/ledger"
	"bursar/domain/payout"
	"bursar/domain/phrase"
)

// judgeTransfer puts a transfer task through the gate, and acts on each verdict once.
func judgeTransfer(ctx context.Context, tx *db.Tx, channel payout.Channel, p *payout.Payout, t *task, seen payout.Task) error {
	verdict := payout.Gate(t.Order, tx.Currency, seen)
	before, _, _ := strings.Cut(t.Outcome, " ")
	a := p.Attempts[t.Attempt-1]
	if p.State.InTransit() && !a.Stopped {
		t.Tries = 0
	}
	a.Learn(verdict, seen)
	if verdict.Outcome == payout.Unfinished {
		if t.Outcome != "" || a.Standing != payout.Working {
			return nil // an answer that was overtaken
		}
		if err := SaveAttempt(ctx, tx, p, a); err != nil {
			return err
		}
		return setTrouble(ctx, tx, p, stillWorking(*p, tx.Now))
	}
	outcome := string(verdict.Outcome) + " " + string(seen.State) + " " + verdict.Doubt.String()
	if outcome == t.Outcome {
		return nil
	}
	t.Outcome = outcome

	if why := p.Contradiction(t.Attempt, payout.Outcome(before), verdict, seen); !why.IsZero() {
		return RecordContradiction(ctx, tx, p, verdict.Outcome == payout.Moved, why)
	}
	if p.Attempts[t.Attempt-1].Standing == payout.Void {
		return nil
	}
	if err := SaveAttempt(ctx, tx, p, a); err != nil {
		return err
	}
	if verdict.Verify {
		if err := orderVerification(ctx, tx, *t, payout.Verification(t.Order, seen.Transfer, a.SentAt), 1, 0); err != nil {
			return err
		}
	}
	switch verdict.Outcome {
	case payout.Moved:
		return applyMoved(ctx, tx, p, verdict.Doubt)
	case payout.Unmoved:
		if err := pauseDevice(ctx, tx, channel, *t, verdict.Pause, true); err != nil {
			return err
		}
		return applyUnmoved(ctx, tx, channel, p, seen.Cause())
	case payout.Unverified:
		return setTrouble(ctx, tx, p, phrase.Say("Farm has yet to find the transfer in the bank’s lines."))
	default:
		return MarkUnknown(ctx, tx, p, verdict.Doubt)
	}
}

func stillWorking(p payout.Payout, now time.Time) phrase.Message {
	if p.State == ledger.Timeout && !now.Before(p.TimeoutAt) {
		return phrase.Say("Farm has taken the transfer, but has not finished it.")
	}
	return phrase.Message{}
}

func applyMoved(ctx context.Context, tx *db.Tx, p *payout.Payout, doubt phrase.Message) error {
	if p.State.InTransit() {
		if err := Succeed(ctx, tx, p, phrase.Say("Farm saw the bank’s slip.")); err != nil {
			return err
		}
	}
	if doubt.IsZero() {
		return nil
	}
	return openDoubt(ctx, tx, p, paidWithDoubt, doubt)
}

// applyUnmoved is the one place where a payout gets a new key.
func applyUnmoved(ctx context.Context, tx *db.Tx, channel payout.Channel, p *payout.Payout, cause string) error {
	if !p.State.InTransit() {
		return nil
	}
	number := len(p.Attempts)
	why := phrase.Say("Attempt {0} ended before any money moved ({1}).", number, cause)
	if !p.MayRetry(channel.Settings) {
		return Fail(ctx, tx, p, why)
	}
	tx.Audit(About(p.ID), "payout.attempt_unmoved", why)
	p.Trouble = why
	if err := closeUnknown(ctx, tx, p, why); err != nil {
		return err
	}
	return startAttempt(ctx, tx, p, channel.Wait(number))
}
