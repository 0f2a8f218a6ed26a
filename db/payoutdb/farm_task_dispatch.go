package payoutdb

import (
	"context"
	"time"

	"bursar/db"
	"bursar/db/jobargs"
	"bursar/domain/access"
	"bursar/domain/payout"
)

const (
	// TaskLease is how long a task stays with a server that has gone silent.
	TaskLease = 10 * time.Second
	// MaxClaimedTasks is the most calls that a channel has waiting or under way.
	MaxClaimedTasks = 32
)

// ChannelIdle reports whether neither DispatchTasks nor Probe has anything to do. It takes one
// query, so that it can be asked many times a second.
func ChannelIdle(ctx context.Context, books *db.DB) (idle bool, err error) {
	err = books.Pool.QueryRow(ctx, `
		select not exists (select from farm_tasks where due_at <= $1 and (leased_until is null or leased_until <= $1))
			and not exists (select from farm_pauses)`, books.Clock()).Scan(&idle)
	return idle, err
}

// DispatchTasks makes a job for each task that LeaseDueTasks returns.
func DispatchTasks(ctx context.Context, tx *db.Tx, channel payout.Channel) error {
	due, err := LeaseDueTasks(ctx, tx, channel)
	if err != nil {
		return err
	}
	for _, id := range due {
		if err := tx.Enqueue(ctx, jobargs.FarmCall{Task: int64(id)}); err != nil {
			return err
		}
	}
	return nil
}

// LeaseDueTasks leases the tasks of the channel that are due, as far as the channel can
// take them. Payouts go first.
func LeaseDueTasks(ctx context.Context, tx *db.Tx, channel payout.Channel) ([]TaskID, error) {
	return db.Values[TaskID](ctx, tx, `
		with room as (
			select case when l.channel is null then $3::integer when l.retry_at <= $2 then 1 else 0 end
				- (select count(*) from farm_tasks where channel = $1 and leased_until > $2) as calls
			from (select) one left join farm_links l on l.channel = $1 and l.failures >= $4
		), due as (
			select t.id from farm_tasks t
			where t.channel = $1 and t.due_at <= $2 and (t.leased_until is null or t.leased_until <= $2)
				and (t.purpose = 'probe' or not exists (
					select from farm_pauses p where p.channel = t.channel
						and (p.whole_channel or p.device = t.device and t.task_id = '' and not t.unanswered)))
			order by t.bank_account_id is not null and t.payout_id is null, t.due_at
			limit (select greatest(calls, 0) from room) for no key update of t skip locked
		)
		update farm_tasks t set leased_until = $5, claimed = false from due where t.id = due.id returning t.id`,
		channel.Code, tx.Now, min(MaxClaimedTasks, 2*channel.CallsPerSecond), payout.BreakerFailures, tx.Now.Add(TaskLease))
}

// Slot is the instant that a claimed task has reserved under its channel's rate limit.
type Slot struct {
	Task    TaskID
	Actor   access.Actor
	Channel payout.Channel
	At      time.Time // the call is not made before then
}

// ClaimTask claims a dispatched task for one job. It gives db.ErrNotFound if another job
// has it, or has had it, so a job that runs twice calls once.
func ClaimTask(ctx context.Context, tx *db.Tx, id TaskID) (Slot, error) {
	claimed, err := db.One[struct {
		Institution access.InstitutionID
		Channel     string
	}](ctx, tx, `
		update farm_tasks set claimed = true, leased_until = $2
		where id = $1 and leased_until is not null and not claimed returning institution_id, channel`, id, tx.Now.Add(TaskLease))
	if err != nil {
		return Slot{}, err
	}
	channel, err := Channel(ctx, tx, claimed.Channel)
	if err != nil {
		return Slot{}, err
	}
	at, err := reserveCall(ctx, tx, channel)
	if err != nil {
		return Slot{}, err
	}
	return Slot{Task: id, Actor: access.System(claimed.Institution), Channel: channel, At: at}, nil
}

// RenewLease extends the lease of a task that is still claimed.
func RenewLease(ctx context.Context, tx *db.Tx, id TaskID) error {
	_, err := tx.Exec(ctx, `update farm_tasks set leased_until = $2 where id = $1 and claimed`, id, tx.Now.Add(TaskLease))
	return err
}

const keepTasksFor = 30 * 24 * time.Hour

// PruneTasks deletes finished pulls, probes and tasks that we did not order, after
// thirty days. Evidence about a payout is kept for good.
func PruneTasks(ctx context.Context, tx *db.Tx) error {
	_, err := tx.Exec(ctx, `delete from farm_tasks where payout_id is null and due_at is null and created_at < $1`, tx.Now.Add(-keepTasksFor))
	return err
}
