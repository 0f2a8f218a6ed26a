package jobs

import (
	"context"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bursar/db"
	"bursar/db/dbtest"
	"bursar/db/monitordb"
	"bursar/domain/access"
	"bursar/domain/monitor"
)

func TestAScheduleThatPanicsOrRunsOutOfTimeHasFailed(t *testing.T) {
	t.Parallel()
	books := dbtest.NewBooks(t)
	site := Site{DB: books.DB}
	panics := schedule{do: func(context.Context, access.Actor) error { panic("a broken record") }}
	require.ErrorContains(t, site.runAndRecord(t.Context(), monitor.Reconciliation, panics), "a broken record")

	late, cancel := context.WithDeadline(t.Context(), time.Now())
	defer cancel()
	hangs := schedule{shared: true, do: func(ctx context.Context, _ access.Actor) error { return ctx.Err() }}
	require.ErrorIs(t, site.runAndRecord(late, monitor.Tidying, hangs), context.DeadlineExceeded)

	runs, err := db.Read(t.Context(), books.DB, books.System, func(tx *db.Tx) ([]monitor.ScheduleRun, error) { return monitordb.ScheduleRuns(t.Context(), tx) })
	require.NoError(t, err)
	var failed []monitor.Schedule
	for _, run := range runs {
		if run.Failures > 0 {
			failed = append(failed, run.Schedule)
		}
	}
	assert.ElementsMatch(t, []monitor.Schedule{monitor.Reconciliation, monitor.Tidying}, failed)
}
