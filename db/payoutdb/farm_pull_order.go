package payoutdb

import (
	"context"
	"errors"
	"time"

	"bursar/db"
	"bursar/db/ledgerdb"
	"bursar/domain/access"
	"bursar/domain/fault"
	"bursar/domain/ledger"
	"bursar/domain/payout"
	"bursar/domain/phrase"
)

// RequestPull has Farm read a bank account's lines, its balance and its lines
// again, unless it is doing so already. A bank account with no Farm channel is
// refused as "no_farm".
func RequestPull(ctx context.Context, tx *db.Tx, id ledger.BankAccountID) error {
	bank, err := ledgerdb.BankAccount(ctx, tx, id)
	if err != nil {
		return err
	}
	channel, err := Channel(ctx, tx, bank.Channel)
	if errors.Is(err, db.ErrNotFound) || err == nil && channel.Kind != payout.ByFarm {
		return fault.Invalid("no_farm", "Bank account {0} has no Farm channel. Import its statement instead.", bank.Number)
	}
	if err != nil {
		return err
	}
	if tx.Actor.Ref != access.System(0).Ref {
		tx.Audit(ledgerdb.AboutBankAccount(id), "pull.asked", phrase.Say("Asked Farm for the bank’s lines."))
	}
	return startPull(ctx, tx, bank)
}

func startPull(ctx context.Context, tx *db.Tx, bank ledger.BankAccount) error {
	// The row's lock keeps two callers from starting a round each.
	_, err := tx.Exec(ctx, `
		insert into farm_pulls (bank_account_id, ordered_at) values ($1, $2) on conflict (bank_account_id) do update set ordered_at = $2`,
		bank.ID, tx.Now)
	if err != nil {
		return err
	}
	if pulling, err := isPulling(ctx, tx, bank.ID); err != nil || pulling {
		return err
	}
	return addTask(ctx, tx, task{
		Institution: bank.Institution, Channel: bank.Channel, Purpose: payout.ToPull, BankAccount: bank.ID,
		Order: payout.Order{Type: payout.Pull, Device: bank.DeviceCode, Bank: bank.Bank, Account: bank.Number},
	}, 0)
}

// openPull lacks only the bank account's id.
const openPull = `select from farm_tasks where payout_id is null and due_at is not null and outcome = '' and bank_account_id = `

// isPulling reports whether a round of pulls is under way.
func isPulling(ctx context.Context, tx *db.Tx, bank ledger.BankAccountID) (bool, error) {
	return db.Value[bool](ctx, tx, `select exists (`+openPull+`$1)`, bank)
}

// SchedulePulls starts a round for the channel's bank accounts, in any institution,
// that have had none for pull_every. A bank account's first is due that long after
// a server first sees it.
func SchedulePulls(ctx context.Context, tx *db.Tx, channel payout.Channel) error {
	if channel.PullEvery == 0 {
		return nil
	}
	const atOnce = 50
	due, err := db.Collect(ctx, tx, pullTarget.Scan, `
		with seen as (
			insert into farm_pulls (bank_account_id, ordered_at)
			select id, $2 from bank_accounts b where channel = $1 and not exists (select from farm_pulls where bank_account_id = b.id)
			on conflict do nothing
		)
		`+selectPullTargets+` join farm_pulls u on u.bank_account_id = b.id
		where b.channel = $1 and u.ordered_at <= $3 and not exists (`+openPull+`b.id)
		order by u.ordered_at limit $4 for no key update of u skip locked`, channel.Code, tx.Now, tx.Now.Add(-channel.PullEvery), atOnce)
	if err != nil {
		return err
	}
	for _, bank := range due {
		if err := startPull(ctx, tx, bank); err != nil {
			return err
		}
	}
	return nil
}

// pullTarget reads as much of a bank account as startPull needs.
var pullTarget = db.Row[ledger.BankAccount](func(b *ledger.BankAccount) db.Fields {
	return db.Fields{
		db.Into(`b.id`, &b.ID), db.Into(`b.institution_id`, &b.Institution), db.Into(`b.number`, &b.Number),
		db.Into(`b.bank`, &b.Bank), db.Into(`b.channel`, &b.Channel), db.Into(`b.device_code`, &b.DeviceCode),
	}
})

var selectPullTargets = `select ` + pullTarget.SQL() + ` from bank_accounts b`

// NextPull returns how soon one of the channel's bank accounts is due for a round, if any will be.
// One whose round is under way counts as due when its time comes.
func NextPull(ctx context.Context, tx *db.Tx, channel payout.Channel) (wait time.Duration, due bool, _ error) {
	last, err := db.Value[*time.Time](ctx, tx, `
		select min(ordered_at) from farm_pulls u join bank_accounts b on b.id = u.bank_account_id
		where b.channel = $1 and (ordered_at > $2 or not exists (`+openPull+`b.id))`, channel.Code, tx.Now.Add(-channel.PullEvery))
	if err != nil || last == nil || channel.PullEvery == 0 {
		return 0, false, err
	}
	return last.Add(channel.PullEvery).Sub(tx.Now), true, nil
}
