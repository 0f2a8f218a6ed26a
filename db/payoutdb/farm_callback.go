package payoutdb

import (
	"context"

	"bursar/db"
	"bursar/domain/fault"
	"bursar/domain/payout"
)

const (
	// maxForeign bounds the unknown tasks that callbacks can have us ask about.
	maxForeign = 200
	// maxCallbacksKept is how many callbacks about one task are kept as evidence.
	maxCallbacksKept = 5
)

// HandleCallback records a callback. All that it does is make Bursar ask Farm about the task.
// farmID is "" if the callback names none.
func HandleCallback(ctx context.Context, tx *db.Tx, channel, farmID, body string) error {
	if farmID != "" {
		if err := hintTask(ctx, tx, channel, farmID, body); err != nil {
			return err
		}
	}
	_, err := tx.Exec(ctx, `
		insert into farm_links (channel, called_back_at) values ($1, $2) on conflict (channel) do update set called_back_at = $2`,
		channel, tx.Now)
	return err
}

func hintTask(ctx context.Context, tx *db.Tx, channel, farmID, body string) error {
	const wake = `
		update farm_tasks set hinted = true, due_at = least(due_at, $3)
		where id = (select id from farm_tasks where channel = $1 and task_id = $2 order by purpose = 'foreign' limit 1)`
	woken, err := startJobs(ctx, tx, wake, channel, farmID, tx.Now)
	if err != nil {
		return err
	}
	if len(woken) == 0 {
		open, err := db.Value[int](ctx, tx, `select count(*) from farm_tasks where channel = $1 and purpose = 'foreign' and due_at is not null`, channel)
		if err != nil {
			return err
		}
		if open >= maxForeign {
			return fault.Unavailable("busy", "Too many callbacks are waiting.")
		}
		if err := addTask(ctx, tx, task{Channel: channel, Purpose: payout.Foreign, FarmID: farmID}, 0); err != nil {
			return err
		}
		if woken, err = startJobs(ctx, tx, wake, channel, farmID, tx.Now); err != nil || len(woken) == 0 {
			return err
		}
	}
	_, err = tx.Exec(ctx, `
		insert into farm_calls (task, kind, at, last_at, request) select $1, 'callback', $2, $2, $3
		where (select count(*) from farm_calls where task = $1 and kind = 'callback') < $4`, woken[0], tx.Now, body, maxCallbacksKept)
	return err
}

// applyEarlyCallback passes on a callback that came before the answer that names its task.
func applyEarlyCallback(ctx context.Context, tx *db.Tx, t task) error {
	_, err := tx.Exec(ctx, `
		update farm_tasks set hinted = true
		where id = $1 and exists (select from farm_tasks where channel = $2 and task_id = $3 and purpose = 'foreign')`,
		t.ID, t.Channel, t.FarmID)
	return err
}

// forwardHint reports whether a task that a callback named has turned out to be ours,
// and passes the hint on.
func forwardHint(ctx context.Context, tx *db.Tx, t task) (bool, error) {
	ours, err := startJobs(ctx, tx, `
		update farm_tasks set hinted = true, due_at = least(due_at, $3) where channel = $1 and task_id = $2 and purpose <> 'foreign'`,
		t.Channel, t.FarmID, tx.Now)
	return len(ours) > 0, err
}

// applyForeignTask uses an ended task that we did not order, or not knowingly.
func applyForeignTask(ctx context.Context, tx *db.Tx, reconciler Reconciler, channel payout.Channel, ended payout.Task) error {
	if ended.Type != payout.Transfer {
		return importForeign(ctx, tx, reconciler, channel, ended)
	}
	// Farm does not say a task's key, so any send that went unanswered may be this one.
	_, err := startJobs(ctx, tx, `
		update farm_tasks set hinted = true, look_up = true, due_at = least(due_at, $2) where id in (
			select id from farm_tasks where channel = $1 and task_id = '' and purpose = 'pay' and unanswered
			order by id desc limit $3 for no key update skip locked)`, channel.Code, tx.Now, payout.MaxCalls)
	return err
}
