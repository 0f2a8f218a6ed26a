package payoutdb

import (
	"cmp"
	"context"
	"errors"
	"time"

	"bursar/db"
	"bursar/domain/fault"
	"bursar/domain/payout"
	"bursar/domain/phrase"
	"bursar/domain/ref"
)

// orderVerification orders the nth verification of an attempt, unless it has been ordered.
func orderVerification(ctx context.Context, tx *db.Tx, about task, order payout.Order, number int, wait time.Duration) error {
	order.Key = payout.VerificationKey(payout.AttemptKey(about.Payout.String(), about.Attempt), number)
	about.Purpose, about.Order, about.Number, about.FarmID = payout.ToVerify, order, number, ""
	return addTask(ctx, tx, about, wait)
}

// applyVerification acts on a verification that has ended. It can confirm a payment, and
// can never fail one.
func applyVerification(ctx context.Context, tx *db.Tx, channel payout.Channel, p *payout.Payout, t *task, ended payout.Task) error {
	if p.Tampered || t.Attempt != len(p.Attempts) {
		return nil
	}
	if payout.Confirms(t.Order, tx.Currency, ended) {
		_, err := Guarded(ctx, tx, p, func(tx *db.Tx) error { return confirmPaid(ctx, tx, p, *t, ended) })
		return err
	}
	if p.State.Ended() && p.Uncleared == 0 {
		return nil // a statement has spoken meanwhile
	}
	if t.Number < payout.MaxVerifications {
		return orderVerification(ctx, tx, *t, t.Order, t.Number+1, channel.Wait(t.Number))
	}
	why := phrase.Say("Farm looked {0} times and could not confirm the transfer in the bank’s lines ({1}).", t.Number, cmp.Or(ended.Cause(), "-"))
	if p.State.InTransit() {
		return MarkUnknown(ctx, tx, p, why)
	}
	return openDoubt(ctx, tx, p, unverified, why)
}

func confirmPaid(ctx context.Context, tx *db.Tx, p *payout.Payout, t task, ended payout.Task) error {
	// What was verified is what Farm echoed, which need not be what was ordered.
	if t.Order.Amount != p.Amount || payout.PlainNumber(t.Order.ToAccount) != p.Payee.Account {
		return openDoubt(ctx, tx, p, paidWithDoubt,
			phrase.Say("The bank’s lines show {0} paid to {1}, which is not what was ordered.", t.Order.Amount, t.Order.ToAccount))
	}
	why := phrase.Say("Farm found the transfer in the bank’s lines.")
	if contradiction := p.Contradiction(t.Attempt, "", payout.Verdict{Outcome: payout.Moved}, ended); !contradiction.IsZero() {
		return RecordContradiction(ctx, tx, p, true, contradiction)
	}
	a := p.Current()
	a.Fingerprint = cmp.Or(ended.Transfer.Fingerprint, a.Fingerprint)
	if err := SaveAttempt(ctx, tx, p, a); err != nil {
		return err
	}
	if p.State.Ended() {
		tx.Audit(About(p.ID), "payout.verified", why)
	} else if err := Succeed(ctx, tx, p, why); err != nil {
		return err
	}
	return closeDoubt(ctx, tx, p, unverified, why)
}

var errNothingToVerify = fault.Conflict("nothing_to_verify",
	"Farm took no snapshot for this payout, so it cannot verify it. Read the bank’s lines instead.")

// VerifyAgain has Farm look for a payout in the bank's lines once more, unless it
// is looking already.
func VerifyAgain(ctx context.Context, tx *db.Tx, id ref.ID) error {
	p, err := Lock(ctx, tx, id)
	if err != nil {
		return err
	}
	last, err := db.CollectOne(ctx, tx, taskRow.Scan, selectTask+`where payout_id = $1 and attempt = $2 and purpose = 'verify' order by number desc limit 1`,
		id, len(p.Attempts))
	if errors.Is(err, db.ErrNotFound) {
		return errNothingToVerify
	}
	if err != nil || last.Outcome == "" {
		return err
	}
	tx.Audit(About(id), "payout.verify_asked", phrase.Say("Asked for another verification."))
	return orderVerification(ctx, tx, last, last.Order, last.Number+1, 0)
}
