package payoutdb

import (
	"context"
	"time"

	"bursar/db"
	"bursar/domain/fault"
	"bursar/domain/ledger"
	"bursar/domain/payout"
	"bursar/domain/phrase"
	"bursar/domain/ref"
	"bursar/domain/seal"
)

// timeOut marks the outcome of a payout that is with the bank as unknown. Its
// money stays in transit.
func timeOut(ctx context.Context, tx *db.Tx, p *payout.Payout, why phrase.Message) error {
	if p.State == ledger.BankSubmitted {
		if err := moveTo(ctx, tx, p, ledger.Timeout, why); err != nil {
			return err
		}
	}
	if p.State != ledger.Timeout {
		return nil
	}
	p.Trouble = why
	if tx.Now.Before(p.TimeoutAt) {
		p.TimeoutAt = tx.Now
	}
	return save(ctx, tx, p)
}

// RunTimer times a payout out if its timer has run out. Otherwise it returns how long the timer still has, if it runs.
func RunTimer(ctx context.Context, tx *db.Tx, id ref.ID) (left time.Duration, _ error) {
	p, err := Lock(ctx, tx, id)
	if err != nil {
		return 0, err
	}
	if p.State == ledger.BankSubmitted && p.TimeoutAt.After(tx.Now) {
		return p.TimeoutAt.Sub(tx.Now), nil
	}
	if _, err := Guarded(ctx, tx, &p, func(tx *db.Tx) error { return Expire(ctx, tx, &p) }); err != nil {
		return 0, err
	}
	return 0, escalateFileLine(ctx, tx, &p)
}

// Expire times a payout out if its timer has run out. The outcome of one that the bank
// provably lacks is not unknown, so its timer stops until it is next sent.
func Expire(ctx context.Context, tx *db.Tx, p *payout.Payout) error {
	if p.State != ledger.BankSubmitted || p.TimeoutAt.IsZero() || tx.Now.Before(p.TimeoutAt) {
		return nil
	}
	if p.CheckCancel() == nil && tx.CheckNewest(ctx) == nil {
		p.TimeoutAt = time.Time{}
		return save(ctx, tx, p)
	}
	why := p.Trouble
	if why.IsZero() {
		why = phrase.Say("The bank gave no final answer in time.")
	}
	return timeOut(ctx, tx, p, why)
}

// CountCompensation counts one fruitless try to settle a timeout. The last that the
// channel allows makes the payout a dead letter.
func CountCompensation(ctx context.Context, tx *db.Tx, p *payout.Payout, channel payout.Channel) error {
	p.Compensations++
	if p.Compensations < channel.MaxCompensations {
		return save(ctx, tx, p)
	}
	return giveUp(ctx, tx, p, outcomeUnknown, p.Trouble)
}

// giveUp makes a payout a dead letter: Bursar stops trying by itself, the money
// stays in transit, and a discrepancy gives it an owner.
func giveUp(ctx context.Context, tx *db.Tx, p *payout.Payout, concern doubtKind, why phrase.Message) error {
	if p.Dead() || !p.State.InTransit() {
		return nil
	}
	p.DeadAt, p.Trouble = tx.Now, why
	tx.Audit(About(p.ID), "payout.dead_letter", phrase.Say("Bursar has stopped trying by itself. {0}", why))
	if err := openDoubt(ctx, tx, p, concern, why); err != nil {
		return err
	}
	return save(ctx, tx, p)
}

// revive gives a dead letter a fresh round of compensations.
func revive(ctx context.Context, tx *db.Tx, p *payout.Payout) error {
	if !p.Dead() {
		return nil
	}
	if p.Tampered {
		return errTampered
	}
	p.DeadAt, p.Compensations = time.Time{}, 0
	return save(ctx, tx, p)
}

// Guarded runs a channel's work on a locked payout. If the books refuse it, as
// they do when a seal is broken, its changes are undone and the payout becomes a
// dead letter, so that it holds up no other. It reports whether the work was done.
func Guarded(ctx context.Context, tx *db.Tx, p *payout.Payout, work func(*db.Tx) error) (bool, error) {
	err := tx.Try(ctx, work)
	refusal, refused := fault.As(err)
	if !refused || refusal.Kind == fault.KindUnavailable {
		return err == nil, err
	}
	if *p, err = Get(ctx, tx, p.ID); err != nil {
		return false, err
	}
	concern := outcomeUnknown
	if refusal.Code == seal.CodeBroken {
		concern = brokenSeal
	}
	return false, giveUp(ctx, tx, p, concern, refusal.Message)
}
