package jobs

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/riverqueue/river"

	"bursar/db"
	"bursar/db/jobargs"
	"bursar/db/payoutdb"
	"bursar/db/reconciledb"
	"bursar/domain/ledger"
	"bursar/domain/payout"
	"bursar/jobs/farm"
)

const recordTimeout = 30 * time.Second

// caller makes one call to Farm.
type caller struct {
	river.WorkerDefaults[jobargs.FarmCall]
	site Site
}

// Timeout is far off, since the channel's request_timeout bounds the call. Without one,
// River would show a killed server's jobs as running for ever.
func (*caller) Timeout(*river.Job[jobargs.FarmCall]) time.Duration { return time.Hour }

func (c *caller) Work(ctx context.Context, job *river.Job[jobargs.FarmCall]) error {
	return c.work(ctx, payoutdb.TaskID(job.Args.Task))
}

func (c *caller) work(ctx context.Context, task payoutdb.TaskID) error {
	books := c.site.DB
	turn, err := db.Write(ctx, books, installation, func(tx *db.Tx) (payoutdb.Slot, error) {
		return payoutdb.ClaimTask(ctx, tx, task)
	})
	if errors.Is(err, db.ErrNotFound) {
		return nil
	}
	if err != nil {
		return err
	}
	defer c.keepLease(ctx, turn.Task)()

	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(turn.At.Sub(books.Clock())):
	}
	call, err := db.Write(ctx, books, turn.Actor, func(tx *db.Tx) (payoutdb.FarmCall, error) { return payoutdb.PrepareCall(ctx, tx, turn) })
	if err != nil || call.Kind == "" {
		return err
	}
	exchange := c.call(ctx, call)

	// An answer that has come is kept, even while the server stops.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), recordTimeout)
	defer cancel()
	paused, err := db.Write(ctx, books, turn.Actor, func(tx *db.Tx) (payout.Pause, error) {
		return payoutdb.RecordCall(ctx, tx, call, exchange, intake)
	})
	if paused != "" {
		c.site.Log.WarnContext(ctx, "paused", "channel", turn.Channel.Code, "device", call.Order.Device, "reason", paused)
	}
	return err
}

var intake = payoutdb.PullIntake{
	Lines: func(ctx context.Context, tx *db.Tx, bank ledger.BankAccountID, lines []payout.Line) error {
		_, err := reconciledb.ImportPull(ctx, tx, bank, lines)
		return err
	},
	RoundEnded: reconciledb.RoundEnded,
}

func (c *caller) call(ctx context.Context, call payoutdb.FarmCall) payout.Exchange {
	channel := call.Channel
	callback := c.site.PublicURL + payout.CallbackPath(c.site.DB.Keys, channel.Code)
	client := farm.New(channel.BaseURL, c.site.Getenv(channel.APIKeyEnv), callback, channel.RequestTimeout)
	switch {
	case call.Kind == payout.Send:
		return client.Submit(ctx, call.Order, call.Callback && c.site.PublicURL != "")
	case call.FarmID != "":
		return client.Task(ctx, call.FarmID)
	default:
		return client.TaskByKey(ctx, call.Order.Key)
	}
}

// keepLease renews a task's lease until the function that it returns is called.
// A short lease that is renewed lets a killed server's work pass on quickly.
func (c *caller) keepLease(ctx context.Context, task payoutdb.TaskID) (stop func()) {
	ctx, cancel := context.WithCancel(ctx)
	var renewing sync.WaitGroup
	renewing.Go(func() {
		for {
			select {
			case <-ctx.Done():
				return
			case <-time.After(payoutdb.TaskLease / 3):
			}
			err := c.site.DB.Write(ctx, installation, func(tx *db.Tx) error { return payoutdb.RenewLease(ctx, tx, task) })
			if err != nil && ctx.Err() == nil {
				c.site.Log.WarnContext(ctx, "a lease was not renewed", "task", task, "error", err)
			}
		}
	})
	return func() {
		cancel()
		renewing.Wait()
	}
}
