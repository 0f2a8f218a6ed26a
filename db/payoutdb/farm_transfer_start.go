package payoutdb

import (
	"context"
	"time"

	"bursar/db"
	"bursar/db/jobargs"
	"bursar/db/ledgerdb"
	"bursar/domain/ledger"
	"bursar/domain/payout"
	"bursar/domain/phrase"
	"bursar/domain/ref"
)

// enqueueIfReady has a payout sent, if it is ready and goes by Farm.
func enqueueIfReady(ctx context.Context, tx *db.Tx, p payout.Payout) error {
	ready, err := readyForFarm(ctx, tx, p)
	if err != nil || !ready {
		return err
	}
	return tx.Enqueue(ctx, jobargs.SendPayout{Institution: p.Institution, Payout: p.ID})
}

func readyForFarm(ctx context.Context, tx *db.Tx, p payout.Payout) (bool, error) {
	if !p.Ready() {
		return false, nil
	}
	return db.Value[bool](ctx, tx, `select exists (select from channels where code = $1 and kind = $2)`, p.Channel, payout.ByFarm)
}

// StartTransfer gives a payout its first attempt at Farm, unless it is not ready or may have been paid already.
func StartTransfer(ctx context.Context, tx *db.Tx, id ref.ID) error {
	p, err := Lock(ctx, tx, id)
	if err != nil {
		return err
	}
	ready, err := readyForFarm(ctx, tx, p)
	if err != nil || !ready {
		return err
	}
	if payout.ByFarm.CheckPayee(p.Payee) != nil && !p.Tampered {
		return stopForBankCode(ctx, tx, &p)
	}
	_, err = Guarded(ctx, tx, &p, func(tx *db.Tx) error {
		if err := Screen(ctx, tx, &p); err != nil || p.Suspect {
			return err
		}
		return startAttempt(ctx, tx, &p, 0)
	})
	return err
}

// stopForBankCode sets aside an unsent payout that was stored with its bank's name, for a person to cancel.
func stopForBankCode(ctx context.Context, tx *db.Tx, p *payout.Payout) error {
	return giveUp(ctx, tx, p, unsendable,
		phrase.Say("This payout is not sent, because “{0}” is not a bank’s code. Cancel it, and enter it again with the code.", p.Payee.Bank))
}

// startAttempt stores the payout's next attempt with its whole request.
func startAttempt(ctx context.Context, tx *db.Tx, p *payout.Payout, wait time.Duration) error {
	from, err := ledgerdb.BankAccount(ctx, tx, p.BankAccount)
	if err != nil {
		return err
	}
	if err := BeginAttempt(ctx, tx, p); err != nil {
		return err
	}
	return addPayTask(ctx, tx, p, from, wait)
}

// addPayTask adds the task of the payout's current attempt, unless it has one.
func addPayTask(ctx context.Context, tx *db.Tx, p *payout.Payout, from ledger.BankAccount, wait time.Duration) error {
	return addTask(ctx, tx, task{
		Institution: p.Institution, Channel: p.Channel, Purpose: payout.ToPay, BankAccount: p.BankAccount,
		Payout: p.ID, Attempt: len(p.Attempts), Order: p.Order(from),
	}, wait)
}

// AskFarmAgain has Bursar ask Farm about a payout now, and gives a dead letter a fresh
// round of compensations. The payout keeps its key, so it cannot be paid twice.
func AskFarmAgain(ctx context.Context, tx *db.Tx, id ref.ID) error {
	p, err := Lock(ctx, tx, id)
	if err != nil {
		return err
	}
	if err := revive(ctx, tx, &p); err != nil {
		return err
	}
	tx.Audit(About(id), "payout.asked_again", phrase.Say("Asked the bank again."))
	return askAboutAttempt(ctx, tx, p)
}

// askAboutAttempt makes the current attempt of a locked payout due now, if it is at Farm.
func askAboutAttempt(ctx context.Context, tx *db.Tx, p payout.Payout) error {
	_, err := startJobs(ctx, tx, `
		update farm_tasks set hinted = true, tries = 0, due_at = $3 where payout_id = $1 and attempt = $2 and purpose = 'pay'`,
		p.ID, len(p.Attempts), tx.Now)
	return err
}
