package jobs

import (
	"context"
	"errors"
	"time"

	"bursar/db"
	"bursar/db/jobargs"
	"bursar/db/payoutdb"
	"bursar/domain/access"
	"bursar/domain/payout"
)

// farmTick is how late a call can be. River's own scheduler wakes only
// every five seconds, so what is due is kept in our tables.
const farmTick = 50 * time.Millisecond

var installation = access.System(0)

// planFarm adds the timer of every payout, and all work with Farm.
func planFarm(plan *Plan) {
	plan.Queue(jobargs.FarmQueue, 4*payoutdb.MaxClaimedTasks)
	addWorker(plan, &farmWorker{site: plan.Site})
	books := plan.DB
	plan.Sweep("farm calls", farmTick, func(ctx context.Context) error {
		if idle, err := payoutdb.ChannelIdle(ctx, books); err != nil || idle {
			return err
		}
		return eachChannel(books, payoutdb.Probe, payoutdb.DispatchTasks)(ctx)
	})
	plan.Sweep("farm pulls", 5*farmTick, eachChannel(books, payoutdb.SchedulePulls))
	plan.Sweep("farm payouts", 3*farmTick, eachPayout(books, payoutdb.StartTransfer, readyForFarm))
	plan.Sweep("payout duplicates", 2*time.Second, eachPayout(books, payoutdb.Screen, payoutdb.ToScreen))
	plan.Sweep("payout timers", 3*farmTick, eachPayout(books, expirePayout, payoutdb.Overdue))
	plan.SweepEach("farm gaps", 2*time.Second, func(ctx context.Context, system access.Actor) error {
		return books.Write(ctx, system, func(tx *db.Tx) error {
			if err := payoutdb.RecallFromFarm(ctx, tx); err != nil {
				return err
			}
			return payoutdb.ClosePullGaps(ctx, tx)
		})
	})
	plan.Sweep("farm history", time.Hour, func(ctx context.Context) error {
		return books.Write(ctx, installation, func(tx *db.Tx) error { return payoutdb.PruneTasks(ctx, tx) })
	})
}

// StepFarm starts the payouts that are ready and makes the calls that are due, once and
// with no job. It is for playing payouts on a clock that stands in the past.
func StepFarm(ctx context.Context, site Site) error {
	var due []payoutdb.TaskID
	lease := func(ctx context.Context, tx *db.Tx, channel payout.Channel) error {
		leased, err := payoutdb.LeaseDueTasks(ctx, tx, channel)
		due = append(due, leased...)
		return err
	}
	err := errors.Join(eachPayout(site.DB, payoutdb.StartTransfer, readyForFarm)(ctx), eachChannel(site.DB, lease)(ctx))
	for _, task := range due {
		err = errors.Join(err, (&farmWorker{site: site}).work(ctx, task))
	}
	return err
}

func readyForFarm(ctx context.Context, tx *db.Tx) ([]payoutdb.Ref, error) {
	return payoutdb.ReadyAnywhere(ctx, tx, payout.ByFarm)
}

func expirePayout(ctx context.Context, tx *db.Tx, p *payout.Payout) error {
	_, err := payoutdb.Guarded(ctx, tx, p, func(tx *db.Tx) error { return payoutdb.Expire(ctx, tx, p) })
	return err
}

func eachChannel(books *db.DB, steps ...func(context.Context, *db.Tx, payout.Channel) error) func(context.Context) error {
	return func(ctx context.Context) error {
		return books.Write(ctx, installation, func(tx *db.Tx) error {
			channels, err := payoutdb.Channels(ctx, tx, payout.ByFarm)
			if err != nil {
				return err
			}
			for _, channel := range channels {
				for _, step := range steps {
					if err := step(ctx, tx, channel); err != nil {
						return err
					}
				}
			}
			return nil
		})
	}
}

// eachPayout gives each payout a transaction of its own, so that one which fails
// holds up no other.
func eachPayout(
	books *db.DB, do func(context.Context, *db.Tx, *payout.Payout) error, find func(context.Context, *db.Tx) ([]payoutdb.Ref, error),
) func(context.Context) error {
	return func(ctx context.Context) error {
		found, err := db.Read(ctx, books, installation, func(tx *db.Tx) ([]payoutdb.Ref, error) { return find(ctx, tx) })
		if err != nil {
			return err
		}
		for _, one := range found {
			err = errors.Join(err, books.Write(ctx, access.System(one.Institution), func(tx *db.Tx) error {
				p, err := payoutdb.Lock(ctx, tx, one.ID)
				if err != nil {
					return err
				}
				return do(ctx, tx, &p)
			}))
		}
		return err
	}
}
