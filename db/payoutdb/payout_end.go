package payoutdb

import (
	"cmp"
	"context"
	"time"

	"bursar/db"
	"bursar/db/reviewdb"
	"bursar/domain/fault"
	"bursar/domain/ledger"
	"bursar/domain/payout"
	"bursar/domain/phrase"
	"bursar/domain/ref"
)

// Succeed ends a locked payout as paid. One that has succeeded already stays as
// it is, and one that has failed is refused as a "contradiction".
func Succeed(ctx context.Context, tx *db.Tx, p *payout.Payout, why phrase.Message) error {
	if p.State == ledger.Success || p.State == ledger.Reversed {
		return nil
	}
	if p.State == ledger.Pending { // a restored database may not know that it was sent
		if err := moveTo(ctx, tx, p, ledger.BankSubmitted, phrase.Message{}); err != nil {
			return err
		}
	}
	attempt := p.Current()
	if attempt.Standing != payout.Void && !attempt.Stopped {
		attempt.Standing = payout.Paid
	}
	return endPayout(ctx, tx, p, attempt, ledger.Success, why)
}

// Fail ends a locked payout as unpaid, and gives its money back. The caller must
// have proof. One that has succeeded is refused as a "contradiction".
func Fail(ctx context.Context, tx *db.Tx, p *payout.Payout, why phrase.Message) error {
	if err := p.CheckRefund(); err != nil {
		return err
	}
	return fail(ctx, tx, p, why)
}

func fail(ctx context.Context, tx *db.Tx, p *payout.Payout, why phrase.Message) error {
	if p.State == ledger.Failed {
		return nil
	}
	attempt := p.Current()
	if attempt.NeverArrived() {
		attempt.Standing = payout.Void
	}
	if err := tellMaker(ctx, tx, p.ID, why); err != nil {
		return err
	}
	return endPayout(ctx, tx, p, attempt, ledger.Failed, why)
}

func endPayout(ctx context.Context, tx *db.Tx, p *payout.Payout, last payout.Attempt, state ledger.State, why phrase.Message) error {
	if err := moveTo(ctx, tx, p, state, why); err != nil {
		return err
	}
	if last.Number > 0 {
		if err := SaveAttempt(ctx, tx, p, last); err != nil {
			return err
		}
	}
	p.Trouble, p.DeadAt, p.Suspect = phrase.Message{}, time.Time{}, false
	if err := save(ctx, tx, p); err != nil {
		return err
	}
	if payout.ByFarm.CheckPayee(p.Payee) != nil {
		if err := closeDoubt(ctx, tx, p, unsendable, why); err != nil {
			return err
		}
	}
	return closeUnknown(ctx, tx, p, why)
}

// closeUnknown closes what was opened because a payout's outcome was unknown, with any
// review that awaited a decision on it.
func closeUnknown(ctx context.Context, tx *db.Tx, p *payout.Payout, why phrase.Message) error {
	if err := reviewdb.Void(ctx, tx, why, About(p.ID)); err != nil {
		return err
	}
	return closeDoubt(ctx, tx, p, outcomeUnknown, why)
}

// Cancel withdraws a payout that the bank cannot have, and gives its money back.
func Cancel(ctx context.Context, tx *db.Tx, id ref.ID, reason string) error {
	if err := fault.RequireText("reason", reason, ledger.MaxTextLength); err != nil {
		return err
	}
	p, err := Lock(ctx, tx, id)
	if err != nil {
		return err
	}
	if p, err = outOfFile(ctx, tx, p); err != nil {
		return err
	}
	if err := checkUnsent(ctx, tx, p); err != nil {
		return err
	}
	return callOff(ctx, tx, &p, phrase.Say("Cancelled: {0}", reason))
}

// CheckCancel refuses to cancel a payout that has ended or that the bank may have.
func CheckCancel(ctx context.Context, tx *db.Tx, p payout.Payout) error {
	p, err := outOfFile(ctx, tx, p)
	return cmp.Or(err, p.CheckCancel())
}
