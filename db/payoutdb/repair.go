package payoutdb

import (
	"context"

	"bursar/db"
	"bursar/db/jobargs"
	"bursar/domain/fault"
	"bursar/domain/payout"
	"bursar/domain/seal"
)

// repairLimit bounds the jobs of one kind that a run of the repair adds. The next run adds more.
const repairLimit = 1000

// Repair adds the jobs that payouts and tasks of any institution are owed, and lack.
func Repair(ctx context.Context, tx *db.Tx) error {
	ready, err := ReadyForFarm(ctx, tx)
	if err != nil {
		return err
	}
	if err := db.EnqueueMissing(ctx, tx, ready...); err != nil {
		return err
	}
	overdue, err := overdueTimers(ctx, tx)
	if err != nil {
		return err
	}
	if err := db.EnqueueMissing(ctx, tx, overdue...); err != nil {
		return err
	}
	behind, err := db.All[jobargs.RecallPayouts](ctx, tx, `select id from institutions where behind_since is not null`)
	if err != nil {
		return err
	}
	if err := db.EnqueueMissing(ctx, tx, behind...); err != nil {
		return err
	}
	if err := repairProbes(ctx, tx); err != nil {
		return err
	}
	return repairTasks(ctx, tx)
}

// ReadyForFarm names some payouts of any institution that await their first attempt at Farm.
func ReadyForFarm(ctx context.Context, tx *db.Tx) ([]jobargs.SendPayout, error) {
	return db.All[jobargs.SendPayout](ctx, tx, `
		select t.institution_id, t.id from transactions t join payouts p using (id) join channels c on c.code = p.channel
		where `+isReady+` and c.kind = $1 order by t.no limit $2`, payout.ByFarm, repairLimit)
}

func overdueTimers(ctx context.Context, tx *db.Tx) ([]jobargs.PayoutTimer, error) {
	return db.All[jobargs.PayoutTimer](ctx, tx, `
		select t.institution_id, t.id from transactions t join payouts p using (id)
		where t.state = 'bank_submitted' and p.timeout_at <= $1 and p.dead_at is null or t.state = 'timeout' and `+awaitsResult+`
		order by p.timeout_at limit $2`, tx.Now, repairLimit)
}

func repairProbes(ctx context.Context, tx *db.Tx) error {
	paused, err := db.Values[string](ctx, tx, `select distinct channel from farm_pauses`)
	if err != nil {
		return err
	}
	for _, code := range paused {
		channel, err := Channel(ctx, tx, code)
		if fault.Code(err) == seal.CodeBroken {
			continue // nothing may be sent there, and the other channels must not wait for it
		}
		if err != nil {
			return err
		}
		if err := orderProbes(ctx, tx, channel); err != nil {
			return err
		}
	}
	return nil
}
