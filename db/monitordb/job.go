package monitordb

import (
	"context"
	"fmt"
	"strconv"

	"bursar/db"
	"bursar/db/jobargs"
	"bursar/domain/monitor"
)

// Work returns how the institution's background work stands, with the text of every error.
func Work(ctx context.Context, tx *db.Tx) (monitor.Work, error) {
	schedules, err := ScheduleRuns(ctx, tx)
	if err != nil {
		return monitor.Work{}, fmt.Errorf("read the schedules: %w", err)
	}
	jobs, err := failingJobs(ctx, tx)
	if err != nil {
		return monitor.Work{}, fmt.Errorf("find failing jobs: %w", err)
	}
	links, err := failingExchange(ctx, tx)
	if err != nil {
		return monitor.Work{}, fmt.Errorf("read the link to the bill exchange: %w", err)
	}
	return monitor.Work{Schedules: schedules, Failing: append(jobs, links...)}, nil
}

// stillFailing holds of a job j that has not snoozed since its last error. River keeps a job's errors when it
// goes on to run well, and dates each by the start of its run.
const stillFailing = `(j.state in ('retryable', 'discarded') or j.metadata->'snoozes' is null
	or j.state <> 'running' and own.failed_at > j.attempted_at - interval '1 second')`

// failingJobs leaves out failed compensations, which are Farm's failures and are shown with their payouts.
// River's times are by the real clock.
func failingJobs(ctx context.Context, tx *db.Tx) ([]monitor.FailingJob, error) {
	return db.All[monitor.FailingJob](ctx, tx, `
		select distinct on (j.kind, shared) j.kind, shared, count(*) over (partition by j.kind, shared), own.failures,
			left(own.error, 1000), own.failed_at, case when j.state <> 'discarded' then j.scheduled_at end
		from river_job j, lateral (
			select coalesce(j.args->>'institution', '0') = '0' as shared,
				j.errors[cardinality(j.errors)]->>'error' as error, (j.errors[cardinality(j.errors)]->>'at')::timestamptz as failed_at,
				(select count(*) from unnest(j.errors) e where e->>'error' not like 'compensation %') as failures
		) own
		where (`+db.LiveJobSQL+` or j.state = 'discarded') and j.kind <> $2 and cardinality(j.errors) >= $3
			and (shared or j.args->>'institution' = $1) and own.failures >= $3 and own.error not like 'compensation %'
			and own.failed_at > now() - $4::interval and `+stillFailing+`
		order by j.kind, shared, own.failed_at desc`,
		strconv.FormatInt(int64(tx.Institution()), 10), jobargs.RunSchedule{}.Kind(), monitor.FailuresInARow, monitor.RecentFailure)
}

// failingExchange returns the link to the bill exchange, if its last call failed. Its job does not fail for that.
func failingExchange(ctx context.Context, tx *db.Tx) ([]monitor.FailingJob, error) {
	return db.All[monitor.FailingJob](ctx, tx, `
		select $2::text, false, 1, greatest(failures, 1), left(failure, 1000), polled_at, polled_at + poll_every / 1000 * interval '1 microsecond'
		from bill_exchanges where institution_id = $1 and failure <> '' and polled_at is not null`, tx.Institution(), monitor.ExchangePoll)
}

func (s *search) failingWork(ctx context.Context) error {
	work, err := Work(ctx, s.tx)
	if err != nil {
		return err
	}
	s.found = append(s.found, work.Findings()...)
	return nil
}
