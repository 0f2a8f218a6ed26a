package releasetest_test

import (
	"log/slog"
	"net/http/httptest"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bursar/db"
	"bursar/db/payoutdb"
	"bursar/domain/access"
	"bursar/jobs"
	"bursar/jobs/farmsim"
	"bursar/web/webtest"
)

// Release 0.1.0 leased each task to a job of a kind that no longer has a worker.
func TestTasksThatWereLeasedAreTakenUp(t *testing.T) {
	t.Parallel()
	ctx, f := t.Context(), fixtureOf(t, firstRelease)
	site := f.restore(t,
		`update public.farm_tasks set claimed = true, leased_until = 'infinity' where due_at is not null`,
		`insert into public.river_job (kind, queue, state, max_attempts, args)
		select 'farm_call', 'farm', 'running', 1, jsonb_build_object('task', id) from public.farm_tasks where claimed`)
	open := webtest.Value[[]int64](site, `select array(select id from farm_tasks where due_at is not null order by id)`)
	require.NotEmpty(t, open)
	assert.Zero(t, webtest.Value[int](site, `select count(*) from river_job where kind = 'farm_call'`))

	for range 2 {
		require.NoError(t, site.DB.Write(ctx, access.System(0), func(tx *db.Tx) error { return payoutdb.Repair(ctx, tx) }))
	}
	assert.Equal(t, open, webtest.Value[[]int64](site, `select array(select (args->>'task')::bigint from river_job where kind = 'follow_task' order by 1)`))

	const key = "made-up"
	farm := farmsim.New(farmsim.Options{APIKey: key})
	served := httptest.NewServer(farm)
	defer served.Close()
	defer farm.Close()
	site.Write(access.Admin, func(tx *db.Tx) error {
		channel, err := payoutdb.Channel(ctx, tx, "farm")
		require.NoError(t, err)
		channel.BaseURL = served.URL
		_, err = payoutdb.SaveChannel(ctx, tx, channel)
		return err
	})
	require.NoError(t, jobs.StepFarm(ctx, jobs.Site{DB: site.DB, Log: slog.New(slog.DiscardHandler), Getenv: func(string) string { return key }}))
	assert.Len(t, farm.Calls(), len(open))
	assert.Empty(t, farm.Payments(), "each was sent before, so it is only looked up")
}
