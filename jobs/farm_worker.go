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

// farmWorker makes one call to Farm.
type farmWorker struct {
	river.WorkerDefaults[jobargs.FarmCall]
	site Site
}

// Timeout is far off, since the channel's request_timeout bounds the call. Without one,
// River would show a killed server's jobs as running for ever.
func (*farmWorker) Timeout(*river.Job[jobargs.FarmCall]) time.Duration { return time.Hour }

func (w *farmWorker) Work(ctx context.Context, job *river.Job[jobargs.FarmCall]) error {
	return w.work(ctx, payoutdb.TaskID(job.Args.Task))
}

func (w *farmWorker) work(ctx context.Context, task payoutdb.TaskID) error {
	books := w.site.DB
	slot, err := db.Write(ctx, books, installation, func(tx *db.Tx) (payoutdb.Slot, error) {
		return payoutdb.ClaimTask(ctx, tx, task)
	})
	if errors.Is(err, db.ErrNotFound) {
		return nil
	}
	if err != nil {
		return err
	}
	defer w.renewLease(ctx, slot.Task)()

	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(slot.At.Sub(books.Clock())):
	}
	call, err := db.Write(ctx, books, slot.Actor, func(tx *db.Tx) (payoutdb.FarmCall, error) { return payoutdb.PrepareCall(ctx, tx, slot) })
	if err != nil || call.Kind == "" {
		return err
	}
	exchange := w.call(ctx, call)

	// An answer that has come is kept, even while the server stops.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), recordTimeout)
	defer cancel()
	paused, err := db.Write(ctx, books, slot.Actor, func(tx *db.Tx) (payout.Pause, error) {
		return payoutdb.RecordCall(ctx, tx, call, exchange, reconciler)
	})
	if paused != "" {
		w.site.Log.WarnContext(ctx, "paused", "channel", slot.Channel.Code, "device", call.Order.Device, "reason", paused)
	}
	return err
}

var reconciler = payoutdb.Reconciler{
	ImportPull: func(ctx context.Context, tx *db.Tx, bank ledger.BankAccountID, lines []payout.Line) error {
		_, err := reconciledb.ImportPull(ctx, tx, bank, lines)
		return err
	},
	RoundEnded: reconciledb.RoundEnded,
}

func (w *farmWorker) call(ctx context.Context, call payoutdb.FarmCall) payout.Exchange {
	channel := call.Channel
	callback := w.site.PublicURL + payout.CallbackPath(w.site.DB.Keys, channel.Code)
	client := farm.New(channel.BaseURL, w.site.Getenv(channel.APIKeyEnv), callback, channel.RequestTimeout)
	switch {
	case call.Kind == payout.Send:
		return client.Submit(ctx, call.Order, call.Callback && w.site.PublicURL != "")
	case call.FarmID != "":
		return client.Task(ctx, call.FarmID)
	default:
		return client.TaskByKey(ctx, call.Order.Key)
	}
}

// renewLease renews a task's lease until the function that it returns is called.
// A short lease that is renewed lets a killed server's work pass on quickly.
func (w *farmWorker) renewLease(ctx context.Context, task payoutdb.TaskID) (stop func()) {
	ctx, cancel := context.WithCancel(ctx)
	var renewing sync.WaitGroup
	renewing.Go(func() {
		for {
			select {
			case <-ctx.Done():
				return
			case <-time.After(payoutdb.TaskLease / 3):
			}
			err := w.site.DB.Write(ctx, installation, func(tx *db.Tx) error { return payoutdb.RenewLease(ctx, tx, task) })
			if err != nil && ctx.Err() == nil {
				w.site.Log.WarnContext(ctx, "a lease was not renewed", "task", task, "error", err)
			}
		}
	})
	return func() {
		cancel()
		renewing.Wait()
	}
}
