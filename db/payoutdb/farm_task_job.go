package payoutdb

import (
	"context"

	"github.com/riverqueue/river"

	"bursar/db"
	"bursar/db/jobargs"
)

// returningJobs ends a statement that makes tasks due, for startJobs.
const returningJobs = ` returning institution_id, id, calling`

// startJobs runs a statement that makes tasks due, and gives each a new job, which takes the place of any
// that is snoozing. A task in the middle of a call keeps its job, which will see the change. It returns
// the tasks that the statement found.
func startJobs(ctx context.Context, tx *db.Tx, sql string, args ...any) ([]TaskID, error) {
	type changed struct {
		jobargs.FollowTask
		Calling bool
	}
	found, err := db.All[changed](ctx, tx, sql+returningJobs, args...)
	if err != nil {
		return nil, err
	}
	var (
		jobs  []river.JobArgs
		tasks []int64
	)
	for _, one := range found {
		if !one.Calling {
			jobs, tasks = append(jobs, one.FollowTask), append(tasks, one.Task)
		}
	}
	ids, err := tx.EnqueueAll(ctx, jobs...)
	if err != nil {
		return nil, err
	}
	if len(ids) > 0 {
		_, err := tx.Exec(ctx, `
			update farm_tasks t set job_id = new.job from unnest($1::bigint[], $2::bigint[]) new (task, job) where t.id = new.task`, tasks, ids)
		if err != nil {
			return nil, err
		}
	}
	return db.Map(found, func(one changed) TaskID { return TaskID(one.Task) }), nil
}

// wakeLine has the tasks that wait for a channel look again, now that a pause or its breaker has ended.
func wakeLine(ctx context.Context, tx *db.Tx, channel string) error {
	_, err := startJobs(ctx, tx, `
		update farm_tasks set due_at = $2 where id in (
			select id from farm_tasks t where channel = $1 and waiting_since is not null and due_at > $2 and not `+isPaused+`
			for no key update skip locked)`, channel, tx.Now)
	return err
}

// repairTasks gives a job to each open task that has none, or whose job would sleep past its time.
func repairTasks(ctx context.Context, tx *db.Tx) error {
	_, err := startJobs(ctx, tx, `
		update farm_tasks set calling = false where id in (
			select id from farm_tasks t where due_at is not null and not exists (
				select from river_job j where j.id = t.job_id and `+db.LiveJobSQL+`
					and (t.due_at > $1 or j.state = 'running' or j.scheduled_at <= now() + $2::interval))
			order by due_at limit $3 for no key update skip locked)`, tx.Now, db.JobsDueWithin, repairLimit)
	return err
}

// DueTask is a task that is due, with the job that follows it.
type DueTask struct {
	Task TaskID
	Job  int64
}

// DueTasks returns the tasks that are due in any institution, the longest first.
func DueTasks(ctx context.Context, tx *db.Tx) ([]DueTask, error) {
	return db.All[DueTask](ctx, tx, `select id, job_id from farm_tasks where due_at <= $1 order by due_at, id`, tx.Now)
}
