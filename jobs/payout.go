package jobs

import (
	"context"
	"errors"
	"time"

	"github.com/riverqueue/river"

	"bursar/db"
	"bursar/db/jobargs"
	"bursar/db/payoutdb"
	"bursar/domain/access"
	"bursar/domain/monitor"
	"bursar/domain/payout"
)

func (s Site) sendPayout(ctx context.Context, job jobargs.SendPayout) error {
	return s.DB.Write(ctx, access.System(job.Institution), func(tx *db.Tx) error { return payoutdb.StartTransfer(ctx, tx, job.Payout) })
}

func (s Site) runPayoutTimer(ctx context.Context, job jobargs.PayoutTimer) error {
	return keepTime(ctx, func() (time.Duration, error) {
		left, err := db.Write(ctx, s.DB, access.System(job.Institution), func(tx *db.Tx) (time.Duration, error) {
			return payoutdb.RunTimer(ctx, tx, job.Payout)
		})
		if left == 0 {
			return finished, err
		}
		return left, err
	})
}

func (s Site) recallPayouts(ctx context.Context, job jobargs.RecallPayouts) error {
	system := access.System(job.Institution)
	return errors.Join(s.inTransaction(payoutdb.RecallFromFarm)(ctx, system), s.inTransaction(payoutdb.RecallExports)(ctx, system))
}

// screenPayouts gives each payout a transaction of its own, so that one which fails holds up no other.
func (s Site) screenPayouts(ctx context.Context, _ access.Actor) error {
	found, err := db.Read(ctx, s.DB, installation, func(tx *db.Tx) ([]payoutdb.Ref, error) { return payoutdb.ToScreen(ctx, tx) })
	if err != nil {
		return err
	}
	for _, one := range found {
		err = errors.Join(err, s.DB.Write(ctx, access.System(one.Institution), func(tx *db.Tx) error {
			p, err := payoutdb.Lock(ctx, tx, one.ID)
			if err != nil {
				return err
			}
			return payoutdb.Screen(ctx, tx, &p)
		}))
	}
	return err
}

// orderPulls starts the rounds that are due, and snoozes if another is due before the schedule's next run.
func (s Site) orderPulls(ctx context.Context, _ access.Actor) error {
	soonest := monitor.Pulls.Every()
	err := s.DB.Write(ctx, installation, func(tx *db.Tx) error {
		channels, err := payoutdb.Channels(ctx, tx, payout.ByFarm)
		if err != nil {
			return err
		}
		for _, channel := range channels {
			if err := payoutdb.SchedulePulls(ctx, tx, channel); err != nil {
				return err
			}
			wait, due, err := payoutdb.NextPull(ctx, tx, channel)
			if err != nil {
				return err
			}
			if due {
				soonest = min(soonest, wait)
			}
		}
		return nil
	})
	if err != nil || soonest == monitor.Pulls.Every() {
		return err
	}
	return river.JobSnooze(max(soonest, 0))
}

// StepFarm starts the payouts that are ready and makes the calls that are due, once and without River.
// It is for playing payouts on a clock that stands in the past.
func StepFarm(ctx context.Context, site Site) error {
	ready, err := db.Read(ctx, site.DB, installation, func(tx *db.Tx) ([]jobargs.SendPayout, error) { return payoutdb.ReadyForFarm(ctx, tx) })
	if err != nil {
		return err
	}
	for _, job := range ready {
		if err := site.sendPayout(ctx, job); err != nil {
			return err
		}
	}
	due, err := db.Read(ctx, site.DB, installation, func(tx *db.Tx) ([]payoutdb.DueTask, error) { return payoutdb.DueTasks(ctx, tx) })
	if err != nil {
		return err
	}
	for _, one := range due {
		_, err := site.callFarm(ctx, one.Task, one.Job)
		if _, compensation := errors.AsType[*failedCompensation](err); err != nil && !compensation {
			return err
		}
	}
	return nil
}
