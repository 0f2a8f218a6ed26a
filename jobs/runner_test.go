package jobs_test

import (
	"context"
	"errors"
	"log/slog"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bursar/db"
	"bursar/db/dbtest"
	"bursar/domain/access"
	"bursar/domain/seal"
	"bursar/jobs"
)

const patience = time.Minute

type greeting struct{ Name string }

func (greeting) Kind() string { return "greeting" }

func newPlan(t *testing.T, url string) *jobs.Plan {
	t.Helper()
	books, err := db.Open(t.Context(), url, seal.Generate())
	require.NoError(t, err)
	t.Cleanup(books.Close)
	return jobs.NewPlan(jobs.Site{DB: books, Log: slog.New(slog.NewTextHandler(t.Output(), nil))})
}

func run(t *testing.T, plan *jobs.Plan) (stop func()) {
	t.Helper()
	runner, err := jobs.NewRunner(plan)
	require.NoError(t, err)
	ctx, cancel := context.WithCancel(t.Context())
	var running sync.WaitGroup
	running.Go(func() { assert.NoError(t, runner.Run(ctx)) })
	stop = func() { cancel(); running.Wait() }
	t.Cleanup(stop)
	return stop
}

func await(t *testing.T, count *atomic.Int64, least int64) {
	t.Helper()
	require.Eventually(t, func() bool { return count.Load() >= least }, patience, 5*time.Millisecond)
}

func TestARunningJobOutlastsTheStop(t *testing.T) {
	t.Parallel()
	plan := newPlan(t, dbtest.URL(t))
	var begun, finished atomic.Int64
	jobs.Handle(plan, func(ctx context.Context, job greeting) error {
		begun.Add(1)
		_, err := plan.DB.Pool.Exec(ctx, `select pg_sleep(0.3)`)
		if err == nil && job.Name == "张三" {
			finished.Add(1)
		}
		return err
	})
	stop := run(t, plan)
	require.NoError(t, plan.DB.Write(t.Context(), access.System(0), func(tx *db.Tx) error {
		return tx.Enqueue(t.Context(), greeting{Name: "张三"})
	}))
	await(t, &begun, 1)
	stop()
	require.EqualValues(t, 1, finished.Load())
}

func TestOneServerAtATimeRunsASweep(t *testing.T) {
	t.Parallel()
	url := dbtest.URL(t)
	first, second := newPlan(t, url), newPlan(t, url)
	var firstRuns, secondRuns, otherRuns atomic.Int64
	first.Sweep("shared", time.Hour, func(ctx context.Context) error {
		firstRuns.Add(1)
		<-ctx.Done()
		return nil
	})
	second.Sweep("shared", time.Millisecond, func(context.Context) error { secondRuns.Add(1); return nil })
	second.Sweep("other", time.Millisecond, func(context.Context) error { otherRuns.Add(1); return nil })

	run(t, first)
	await(t, &firstRuns, 1)
	run(t, second)
	await(t, &otherRuns, 20)
	require.Zero(t, secondRuns.Load())

	// To the database, a killed server is a connection that ends.
	_, err := first.DB.Pool.Exec(t.Context(), `
		select pg_terminate_backend(pid) from pg_locks
		where locktype = 'advisory' and database = (select oid from pg_database where datname = current_database())`)
	require.NoError(t, err)
	await(t, &secondRuns, 1)
}

func TestASweepOutlivesItsFailures(t *testing.T) {
	t.Parallel()
	plan := newPlan(t, dbtest.URL(t))
	var failures, panics atomic.Int64
	plan.Sweep("fails", time.Millisecond, func(context.Context) error { failures.Add(1); return errors.New("not today") })
	plan.Sweep("panics", time.Millisecond, func(context.Context) error { panics.Add(1); panic("not today") })
	run(t, plan)
	await(t, &failures, 2)
	await(t, &panics, 2)
}
