package db

import (
	"context"
	"fmt"
	"time"

	"github.com/riverqueue/river"
)

// Enqueue adds a job, which exists only if the transaction commits. A job is a
// prompt to look at our own tables: it may run twice, or be lost and made up
// for by a sweep.
func (tx *Tx) Enqueue(ctx context.Context, job river.JobArgs) error {
	return tx.EnqueueAt(ctx, job, time.Time{})
}

// EnqueueAt is Enqueue for a job that is not to run before the instant. The queue
// looks for such jobs only every five seconds.
func (tx *Tx) EnqueueAt(ctx context.Context, job river.JobArgs, instant time.Time) error {
	if _, err := tx.db.queue.InsertTx(ctx, tx.Tx, job, &river.InsertOpts{ScheduledAt: instant}); err != nil {
		return fmt.Errorf("enqueue %s: %w", job.Kind(), err)
	}
	return nil
}
