package monitordb

import (
	"context"
	"fmt"
	"slices"
	"time"

	"bursar/db"
	"bursar/domain/access"
	"bursar/domain/monitor"
)

// RecordRun stores how a run of a schedule ended for each institution. Institution 0 is the installation.
func RecordRun(ctx context.Context, books *db.DB, schedule monitor.Schedule, outcomes map[access.InstitutionID]error) error {
	errors := map[access.InstitutionID]string{}
	for institution, err := range outcomes {
		errors[institution] = ""
		if err != nil {
			errors[institution] = fmt.Sprintf("%.1000s", err)
		}
	}
	_, err := books.Pool.Exec(ctx, `
		insert into schedule_runs as r (name, institution_id, ran_at, succeeded_at, failures, error)
		select $1, key::bigint, $2, case when value = '' then $2::timestamptz end, (value <> '')::int, value from jsonb_each_text($3) order by 2
		on conflict (institution_id, name) do update
		set ran_at = $2, succeeded_at = coalesce(excluded.succeeded_at, r.succeeded_at), error = excluded.error,
			failures = case when excluded.error = '' then 0 else r.failures + 1 end`, schedule, books.Clock(), errors)
	if err != nil {
		return fmt.Errorf("record a run of %s: %w", schedule, err)
	}
	return nil
}

// ScheduleRuns returns how each of monitor.Schedules last went for the institution.
func ScheduleRuns(ctx context.Context, tx *db.Tx) ([]monitor.ScheduleRun, error) {
	type row struct {
		monitor.ScheduleRun
		succeededAt *time.Time
	}
	columns := db.Row[row](func(r *row) db.Fields {
		return db.Fields{
			db.Into("name", &r.Schedule), db.Into("ran_at", &r.RanAt), db.Into("succeeded_at", &r.succeededAt),
			db.Into("failures", &r.Failures), db.Into("error", &r.Error), db.Into("institution_id = 0", &r.Shared),
		}
	})
	rows, err := db.Collect(ctx, tx, columns.Scan, `select `+columns.SQL()+` from schedule_runs where institution_id in (0, $1)`, tx.Institution())
	if err != nil {
		return nil, err
	}
	return db.Map(monitor.Schedules, func(schedule monitor.Schedule) monitor.ScheduleRun {
		at := slices.IndexFunc(rows, func(r row) bool { return r.Schedule == schedule })
		if at < 0 {
			return monitor.ScheduleRun{Schedule: schedule}
		}
		if rows[at].succeededAt != nil {
			rows[at].SucceededAt = *rows[at].succeededAt
		}
		return rows[at].ScheduleRun
	}), nil
}
