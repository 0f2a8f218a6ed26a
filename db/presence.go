package db

import (
	"context"
	"fmt"

	"github.com/jackc/pgx/v5"

	"bursar/db/jobargs"
	"bursar/domain/monitor"
)

// Attend opens the idle connection by which other servers know that the River client with the id is alive.
// The connection ends with its server, and within 20 seconds of that server's power or network.
func (d *DB) Attend(ctx context.Context, client string) (*pgx.Conn, error) {
	config := d.Pool.Config().ConnConfig
	config.RuntimeParams["application_name"] = client
	conn, err := pgx.ConnectConfig(ctx, config)
	if err != nil {
		return nil, fmt.Errorf("connect to the database: %w", err)
	}
	_, err = conn.Exec(ctx, `set idle_session_timeout = 0; set tcp_keepalives_idle = 10; set tcp_keepalives_interval = 3; set tcp_keepalives_count = 3`)
	if err != nil {
		_ = conn.Close(ctx)
		return nil, fmt.Errorf("connect to the database: %w", err)
	}
	return conn, nil
}

// FreeJobs lets River run what it would otherwise leave for long: the jobs and the leadership of a
// client that is gone, the jobs of a queue that was paused, and a schedule's run that was dated by a clock
// that ran ahead, which keeps out all later runs. A job whose client has lost the database
// since it began counts as abandoned too, since its end may never have been stored.
func (tx *Tx) FreeJobs(ctx context.Context) error {
	// Until the transaction ends, so that two repairs do not both find a job missing.
	if _, err := tx.Exec(ctx, `select pg_advisory_xact_lock(hashtextextended('repair', 0))`); err != nil {
		return err
	}
	paused, err := Value[bool](ctx, tx, `
		with clients as (
			-- A start that lies ahead is by a clock that has since been set back, and says nothing.
			select application_name as id, case when backend_start <= clock_timestamp() then backend_start end as since
			from pg_stat_activity where datname = current_database()
		), jobs as (
			update river_job j set state = 'available', scheduled_at = now(), max_attempts = greatest(max_attempts, attempt + 1)
			where state = 'running' and not exists (
				select from clients c where c.id = j.attempted_by[cardinality(j.attempted_by)] and coalesce(c.since <= j.attempted_at, true))
		), runs as (
			update river_job set state = 'available', scheduled_at = now()
			where kind = $1 and state in ('available', 'scheduled') and scheduled_at > now() + $2::interval
		), leader as (
			delete from river_leader l where not exists (select from clients c where c.id = l.leader_id)
		)
		select exists (select from river_queue where paused_at is not null)`, jobargs.RunSchedule{}.Kind(), 2*monitor.Pulls.Every()) // no other snoozes as long
	if err != nil || !paused {
		return err
	}
	if err := tx.db.queue.QueueResumeTx(ctx, tx.Tx, "*", nil); err != nil {
		return fmt.Errorf("resume the queues: %w", err)
	}
	return nil
}
