package payoutdb

import (
	"context"
	"time"

	"bursar/db"
	"bursar/domain/access"
	"bursar/domain/payout"
)

// Slot is the instant that a task has reserved for a call, under its channel's rate limit.
type Slot struct {
	Task    TaskID
	Actor   access.Actor
	Channel payout.Channel
	At      time.Time
	// Reserved is false if the task is not due, or must wait in line. At is then when to claim it again.
	Reserved bool
}

// ClaimTask reserves the next call about a task for the job that follows it. It gives db.ErrNotFound if
// the task needs no more calls or another job now follows it, so a job that is repeated calls nobody.
func ClaimTask(ctx context.Context, tx *db.Tx, id TaskID, job int64) (Slot, error) {
	t, err := db.CollectOne(ctx, tx, taskRow.Scan, selectTask+`where id = $1 and job_id = $2 and due_at is not null for no key update`, id, job)
	if err != nil {
		return Slot{}, err
	}
	slot := Slot{Task: id, Actor: access.System(t.Institution), At: *t.DueAt}
	if slot.At.After(tx.Now) {
		return slot, nil
	}
	if slot.Channel, err = Channel(ctx, tx, t.Channel); err != nil {
		return Slot{}, err
	}
	traffic, err := lockTraffic(ctx, tx, t)
	if err != nil {
		return Slot{}, err
	}
	slot.At, slot.Reserved = slot.Channel.Admit(tx.Now, traffic)
	if !slot.Reserved {
		_, err := tx.Exec(ctx, `update farm_tasks set due_at = $2, waiting_since = coalesce(waiting_since, $3), calling = false where id = $1`,
			id, slot.At, tx.Now)
		return slot, err
	}
	_, err = tx.Exec(ctx, `
		with task as (update farm_tasks set calling = true, waiting_since = null where id = $1)
		update farm_links set next_call_at = $3 where channel = $2`, id, t.Channel, slot.At.Add(slot.Channel.CallGap()))
	return slot, err
}

// isPaused holds of a task t that waits for a pause to end. All but a refused key let look-ups through.
const isPaused = `(t.purpose <> 'probe' and exists (
	select from farm_pauses p where p.channel = t.channel and (p.reason = 'key_refused'
		or (p.whole_channel or p.device = t.device) and t.task_id = '' and not t.unanswered and t.purpose <> 'recall')))`

// lockTraffic locks the task's link, so that all servers admit calls one at a time.
func lockTraffic(ctx context.Context, tx *db.Tx, t task) (payout.Traffic, error) {
	_, err := tx.Exec(ctx, `insert into farm_links as l (channel) values ($1) on conflict (channel) do update set channel = l.channel where false`, t.Channel)
	if err != nil {
		return payout.Traffic{}, err
	}
	return db.CollectOne(ctx, tx, trafficRow.Scan, selectTraffic, t.ID)
}

var trafficRow = db.Row[payout.Traffic](func(t *payout.Traffic) db.Fields {
	return db.Fields{
		db.Into(`(select `+isPaused+` from farm_tasks t where t.id = own.id)`, &t.Paused),
		db.Into(`l.failures`, &t.Failures), db.Into(`l.retry_at`, orZero{&t.RetryAt}), db.Into(`l.next_call_at`, orZero{&t.NextSlot}),
		db.Into(`(select count(*) from farm_tasks t where t.channel = own.channel and t.calling and t.id <> own.id)`, &t.Calling),
		db.Into(`(select count(*) from farm_tasks t where t.channel = own.channel and t.waiting_since is not null
			and (t.waiting_since, t.id) < (coalesce(own.waiting_since, 'infinity'), own.id) and not `+isPaused+`)`, &t.Ahead),
	}
})

var selectTraffic = `select ` + trafficRow.SQL() + ` from farm_tasks own join farm_links l using (channel) where own.id = $1`

// AbandonCall frees the slot of a call whose answer could not be stored. The task stays due.
func AbandonCall(ctx context.Context, tx *db.Tx, id TaskID) error {
	_, err := tx.Exec(ctx, `update farm_tasks set calling = false where id = $1`, id)
	return err
}
