package jobs

import (
	"context"
	"errors"
	"fmt"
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

const (
	recordTimeout = 30 * time.Second
	// retryAfterError is the wait after a failure of our own. Those of Farm follow the channel's settings.
	retryAfterError = 5 * time.Second
)

// farmWorker follows one task at Farm. It snoozes between calls, and fails when a compensation does.
type farmWorker struct {
	river.WorkerDefaults[jobargs.FollowTask]
	site Site
	// waits takes a failed compensation's wait from Work to NextRetry, by the job's id.
	waits sync.Map
}

// failedCompensation is a try at settling a timeout that settled nothing.
type failedCompensation struct {
	number int
	answer string
	wait   time.Duration
}

func (f *failedCompensation) Error() string {
	return fmt.Sprintf("compensation %d settled nothing: %s", f.number, f.answer)
}

func (w *farmWorker) Work(ctx context.Context, job *river.Job[jobargs.FollowTask]) error {
	err := keepTime(ctx, func() (time.Duration, error) { return w.site.callFarm(ctx, payoutdb.TaskID(job.Args.Task), job.ID) })
	if failed, ok := errors.AsType[*failedCompensation](err); ok {
		if failed.wait == finished {
			return river.JobCancel(err) // the payout is now a dead letter
		}
		w.waits.Store(job.ID, failed.wait)
	}
	return err
}

func (w *farmWorker) NextRetry(job *river.Job[jobargs.FollowTask]) time.Time {
	stored, _ := w.waits.LoadAndDelete(job.ID)
	if wait, ok := stored.(time.Duration); ok {
		return time.Now().Add(max(wait, callPoll/2)) // River takes a time that has passed for a mistake
	}
	return time.Now().Add(retryAfterError)
}

// callFarm makes a task's next call if that is due and the channel can take it. It returns how soon to look again.
func (s Site) callFarm(ctx context.Context, task payoutdb.TaskID, job int64) (time.Duration, error) {
	slot, err := db.Write(ctx, s.DB, installation, func(tx *db.Tx) (payoutdb.Slot, error) { return payoutdb.ClaimTask(ctx, tx, task, job) })
	if errors.Is(err, db.ErrNotFound) {
		return finished, nil
	}
	if err != nil {
		return 0, err
	}
	if !slot.Reserved {
		return slot.At.Sub(s.DB.Clock()), nil
	}
	recorded, err := s.useSlot(ctx, slot)
	if err != nil {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), recordTimeout)
		defer cancel()
		return 0, errors.Join(err, s.DB.Write(ctx, installation, func(tx *db.Tx) error { return payoutdb.AbandonCall(ctx, tx, task) }))
	}
	if recorded.Pause != "" {
		s.Log.WarnContext(ctx, "paused", "channel", slot.Channel.Code, "task", task, "reason", recorded.Pause)
	}
	wait := finished
	if recorded.DueAt != nil {
		wait = max(recorded.DueAt.Sub(s.DB.Clock()), 0)
	}
	if recorded.FailedCompensation > 0 {
		return 0, &failedCompensation{number: recorded.FailedCompensation, answer: recorded.Answer, wait: wait}
	}
	return wait, nil
}

func (s Site) useSlot(ctx context.Context, slot payoutdb.Slot) (payoutdb.Recorded, error) {
	if err := sleep(ctx, slot.At.Sub(s.DB.Clock())); err != nil {
		return payoutdb.Recorded{}, err
	}
	call, err := db.Write(ctx, s.DB, slot.Actor, func(tx *db.Tx) (payoutdb.FarmCall, error) {
		return payoutdb.PrepareCall(ctx, tx, slot, s.PublicURL)
	})
	if err != nil {
		return payoutdb.Recorded{}, err
	}
	if call.Kind == "" {
		return payoutdb.Recorded{DueAt: &slot.At}, nil // the next claim finds out what is left
	}
	exchange := s.askFarm(ctx, call)

	// An answer that has come is kept, even while the server stops.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), recordTimeout)
	defer cancel()
	return db.Write(ctx, s.DB, slot.Actor, func(tx *db.Tx) (payoutdb.Recorded, error) {
		return payoutdb.RecordCall(ctx, tx, call, exchange, reconciler)
	})
}

var reconciler = payoutdb.Reconciler{
	ImportPull: func(ctx context.Context, tx *db.Tx, bank ledger.BankAccountID, lines []payout.Line) error {
		_, err := reconciledb.ImportPull(ctx, tx, bank, lines)
		return err
	},
	RoundEnded: reconciledb.RoundEnded,
}

func (s Site) askFarm(ctx context.Context, call payoutdb.FarmCall) payout.Exchange {
	channel := call.Channel
	callback := s.PublicURL + payout.CallbackPath(s.DB.Keys, channel.Code)
	client := farm.New(channel.BaseURL, s.Getenv(channel.APIKeyEnv), callback, channel.RequestTimeout)
	switch {
	case call.Kind == payout.Send:
		return client.Submit(ctx, call.Order, call.Callback)
	case call.FarmID != "":
		return client.Task(ctx, call.FarmID)
	default:
		return client.TaskByKey(ctx, call.Order.Key)
	}
}
