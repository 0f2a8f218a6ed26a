package db

import (
	"context"
	"encoding/json"
	"fmt"
	"time"

	"github.com/riverqueue/river"
	"github.com/riverqueue/river/rivertype"

	"bursar/domain/monitor"
)

// JobsDueWithin is how far ahead the repair job looks, so that what falls due before its next run is on time.
const JobsDueWithin = monitor.RepairEvery + time.Second

// LongestRetry bounds the wait between the tries of a job that fails.
const LongestRetry = 5 * time.Minute

// LiveJobSQL holds of a job j that River has yet to finish.
const LiveJobSQL = `j.state in ('available', 'running', 'scheduled', 'retryable')`

// Enqueue adds a job, which exists only if the transaction commits. A job is a prompt to look at our
// own tables: it may run twice, or be lost and made up for by the repair job.
func (tx *Tx) Enqueue(ctx context.Context, job river.JobArgs) error {
	_, err := tx.EnqueueAll(ctx, job)
	return err
}

// EnqueueAll is Enqueue for many jobs. It returns their ids, in order.
func (tx *Tx) EnqueueAll(ctx context.Context, jobs ...river.JobArgs) ([]int64, error) {
	if len(jobs) == 0 {
		return nil, nil
	}
	inserted, err := tx.db.queue.InsertManyTx(ctx, tx.Tx, Map(jobs, func(job river.JobArgs) river.InsertManyParams {
		return river.InsertManyParams{Args: job}
	}))
	if err != nil {
		return nil, fmt.Errorf("enqueue %s: %w", jobs[0].Kind(), err)
	}
	return Map(inserted, func(one *rivertype.JobInsertResult) int64 { return one.Job.ID }), nil
}

// EnqueueIn is Enqueue for a job that is needed after a wait. River looks for scheduled jobs only every
// five seconds, so one that is needed soon starts at once, and must snooze for what is left.
func (tx *Tx) EnqueueIn(ctx context.Context, job river.JobArgs, wait time.Duration) error {
	if wait < 10*time.Second {
		return tx.Enqueue(ctx, job)
	}
	if _, err := tx.db.queue.InsertTx(ctx, tx.Tx, job, &river.InsertOpts{ScheduledAt: time.Now().Add(wait)}); err != nil {
		return fmt.Errorf("enqueue %s: %w", job.Kind(), err)
	}
	return nil
}

// EnqueueMissing adds those of the jobs that River is not running, retrying or about to run.
func EnqueueMissing[Args river.JobArgs](ctx context.Context, tx *Tx, jobs ...Args) error {
	if len(jobs) == 0 {
		return nil
	}
	owed, err := json.Marshal(jobs)
	if err != nil {
		return err
	}
	missing, err := Values[Args](ctx, tx, `
		select jsonb_array_elements($2)
		except
		select args from river_job j
		where kind = $1 and `+LiveJobSQL+` and scheduled_at <= now() + case when errors is null then $3::interval else $4::interval end`,
		jobs[0].Kind(), owed, JobsDueWithin, LongestRetry+JobsDueWithin)
	if err != nil {
		return err
	}
	_, err = tx.EnqueueAll(ctx, Map(missing, func(job Args) river.JobArgs { return job })...)
	return err
}
