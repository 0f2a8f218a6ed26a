package payoutdb

import (
	"context"
	"time"

	"bursar/db"
	"bursar/db/ledgerdb"
	"bursar/domain/ledger"
	"bursar/domain/payout"
)

// StartTransfer gives an approved payout its first attempt, unless it has one or may have been paid already.
func StartTransfer(ctx context.Context, tx *db.Tx, p *payout.Payout) error {
	if len(p.Attempts) > 0 || !p.State.InTransit() {
		return nil
	}
	_, err := Guarded(ctx, tx, p, func(tx *db.Tx) error {
		if err := Screen(ctx, tx, p); err != nil || p.Suspect {
			return err
		}
		return attempt(ctx, tx, p, 0)
	})
	return err
}

// attempt stores the payout's next attempt with its whole request.
func attempt(ctx context.Context, tx *db.Tx, p *payout.Payout, wait time.Duration) error {
	from, err := ledgerdb.BankAccount(ctx, tx, p.BankAccount)
	if err != nil {
		return err
	}
	if err := Begin(ctx, tx, p); err != nil {
		return err
	}
	return follow(ctx, tx, p, from, wait)
}

// follow adds the task of the payout's current attempt, unless it has one.
func follow(ctx context.Context, tx *db.Tx, p *payout.Payout, from ledger.BankAccount, wait time.Duration) error {
	return add(ctx, tx, task{
		Institution: p.Institution, Channel: p.Channel, Purpose: payout.ToPay, BankAccount: p.BankAccount,
		Payout: p.ID, Attempt: len(p.Attempts), Order: p.Order(from),
	}, wait)
}
