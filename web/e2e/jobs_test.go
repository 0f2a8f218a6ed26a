package e2e_test

import (
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bursar/db"
	"bursar/db/jobargs"
	"bursar/db/monitordb"
	"bursar/db/payoutdb"
	"bursar/domain/access"
	"bursar/domain/ledger"
	"bursar/domain/money"
	"bursar/domain/monitor"
	"bursar/domain/payout"
	"bursar/jobs/farmsim"
	"bursar/web/webtest"
)

func (r payoutRig) sql(statement string) {
	r.t.Helper()
	_, err := r.DB.Pool.Exec(r.t.Context(), statement)
	require.NoError(r.t, err)
}

func (r payoutRig) awaitSQL(what, condition string) {
	r.t.Helper()
	r.Await(what, func() bool { return webtest.Value[bool](r.Site, `select `+condition) })
}

func (r payoutRig) scheduleRun(schedule monitor.Schedule) (run monitor.ScheduleRun) {
	r.Write(access.Auditor, func(tx *db.Tx) error {
		runs, err := monitordb.ScheduleRuns(r.t.Context(), tx)
		for _, one := range runs {
			if one.Schedule == schedule {
				run = one
			}
		}
		return err
	})
	return run
}

func TestJobsRunAgainMakeNoCall(t *testing.T) {
	r := payoutStart(t, "callbacks: false")
	p := r.settle(r.pay())
	calls := len(r.Farm.Calls())
	task := webtest.Value[int64](r.Site, `select id from farm_tasks`)
	r.Write(access.Admin, func(tx *db.Tx) error {
		_, err := tx.EnqueueAll(t.Context(), jobargs.FollowTask{Task: task},
			jobargs.SendPayout{Institution: p.Institution, Payout: p.ID}, jobargs.PayoutTimer{Institution: p.Institution, Payout: p.ID})
		return err
	})
	r.sql(`update river_job set state = 'available', scheduled_at = now(), finalized_at = null
		where kind in ('follow_task', 'send_payout', 'payout_timer') and state in ('completed', 'scheduled')`)
	r.awaitSQL("the jobs", `not exists (select from river_job where kind in ('follow_task', 'send_payout', 'payout_timer') and state <> 'completed')`)
	assert.Len(t, r.Farm.Calls(), calls)
	r.requireMoney(ledger.Success)
}

func TestASendJobSendsNoPayoutThatAwaitsReview(t *testing.T) {
	r := payoutStart(t)
	p := r.get(r.payFrom(webtest.Wang, 6000*money.Yuan))
	r.Write(access.Admin, func(tx *db.Tx) error {
		return tx.Enqueue(t.Context(), jobargs.SendPayout{Institution: p.Institution, Payout: p.ID})
	})
	r.awaitSQL("the job", `exists (select from river_job where kind = 'send_payout' and state = 'completed')`)
	assert.Empty(t, r.get(p.ID).Attempts)
	assert.False(t, r.get(p.ID).Dead())
}

func TestAJobThatIsLostOrStoppedCostsOnlyTime(t *testing.T) {
	for name, mishap := range map[string]string{
		"deleted":          `delete from river_job where kind <> 'schedule'`,
		"cancelled":        `update river_job set state = 'cancelled', finalized_at = now() where kind <> 'schedule' and finalized_at is null`,
		"left running":     `update river_job set state = 'running', attempted_at = now(), attempted_by = '{gone}' where kind <> 'schedule' and finalized_at is null`,
		"put off":          `update river_job set state = 'scheduled', scheduled_at = now() + interval '1 day' where kind <> 'schedule' and finalized_at is null`,
		"its queue paused": `update river_queue set paused_at = now()`,
	} {
		t.Run(name, func(t *testing.T) {
			r := payoutLoad(t, payoutSiteFile("callbacks: false"))
			stop := r.Serve()
			sent := r.pay(farmsim.Stuck)
			r.Await("Farm to take it", func() bool { return r.get(sent).Current().Standing == payout.Working })
			stop()
			unsent := r.payFrom(webtest.Wang, amount)
			r.sql(mishap)
			r.Farm.Release()
			r.Serve()
			r.await(sent, ledger.Success)
			r.await(unsent, ledger.Success)
			assert.Len(t, r.Farm.Payments(), 2)
		})
	}
}

// A job is freed when its server loses the database, though its call may still be under way.
func TestATaskThatEndsWhileItsJobRunsAgainHoldsUpNoOther(t *testing.T) {
	r := payoutLoad(t, payoutSiteFile("callbacks: false", "calls_per_second: 1"))
	ctx, refused := t.Context(), r.pay()
	r.Write(access.Admin, func(tx *db.Tx) error { return payoutdb.StartTransfer(ctx, tx, refused) })
	task, job := webtest.Value[payoutdb.TaskID](r.Site, `select id from farm_tasks`), webtest.Value[int64](r.Site, `select job_id from farm_tasks`)
	claim := func() payoutdb.Slot {
		slot, err := db.Write(ctx, r.DB, access.System(0), func(tx *db.Tx) (payoutdb.Slot, error) { return payoutdb.ClaimTask(ctx, tx, task, job) })
		require.NoError(t, err)
		return slot
	}
	slot := claim()
	call, err := db.Write(ctx, r.DB, slot.Actor, func(tx *db.Tx) (payoutdb.FarmCall, error) { return payoutdb.PrepareCall(ctx, tx, slot, "") })
	require.NoError(t, err)
	r.sql(`update farm_links set failures = 5, retry_at = now() + interval '1 hour'`)
	require.False(t, claim().Reserved)
	require.NoError(t, r.DB.Write(ctx, slot.Actor, func(tx *db.Tx) error {
		_, err := payoutdb.RecordCall(ctx, tx, call, payout.Exchange{Answer: payout.Answer{Status: http.StatusUnprocessableEntity}}, payoutdb.Reconciler{})
		return err
	}))
	r.requireMoney(ledger.Failed)

	r.Serve()
	r.await(r.payFrom(webtest.Wang, amount), ledger.Success)
}

func TestWorkThatWasDatedByAClockThatRanAheadIsDone(t *testing.T) {
	r := payoutLoad(t, payoutSiteFile())
	id := r.pay()
	r.Write(access.Admin, func(tx *db.Tx) error {
		return tx.Enqueue(t.Context(), jobargs.RunSchedule{Schedule: monitor.Reconciliation})
	})
	r.sql(`update river_job set state = 'scheduled', scheduled_at = now() + interval '1 year';
		update river_job set errors = array['{"attempt": 1, "error": "busy"}'::jsonb] where kind = 'send_payout'`)
	r.Serve()
	r.await(id, ledger.Success)
	r.Await("the schedule", func() bool { return !r.scheduleRun(monitor.Reconciliation).SucceededAt.IsZero() })
}

// The worst case: the server that is killed is in the middle of a send, and is also the one that starts repairs.
func TestAnotherServerTakesUpTheCallOfAKilledLeader(t *testing.T) {
	r := payoutLoad(t, payoutSiteFile("request_timeout: 2m", "callbacks: false"))
	leader := r.ServeProcess()
	r.Await("its first repair", func() bool { return !r.scheduleRun(monitor.Repair).RanAt.IsZero() })
	id := r.pay(farmsim.Hang)
	r.Await("the send", func() bool { return len(r.posts(payout.Transfer)) == 1 })
	r.Serve()
	leader.Kill()
	killed := time.Now()
	r.await(id, ledger.Success)
	t.Log("paid", time.Since(killed).Round(time.Second), "after the kill")
	assert.Len(t, r.Farm.Payments(), 1)
	assert.Len(t, r.keys(), 1)
}

func TestAFailedCompensationIsAFailureInRiver(t *testing.T) {
	r := payoutStart(t, "timeout: 0.2s", "max_compensations: 3")
	r.Farm.SetDown(true)
	require.True(t, r.settle(r.pay()).Dead())
	r.awaitSQL("its job to end", `exists (select from river_job where kind = 'follow_task' and state = 'cancelled')`)
	failures := webtest.Value[[]string](r.Site, `select array(select unnest(errors)->>'error' from river_job where kind = 'follow_task' order by id)`)
	require.Len(t, failures, 3)
	assert.Contains(t, failures[2], "compensation 3 settled nothing")
}

func TestEachScheduleRunsAtTheStartAndItsFailureIsRecorded(t *testing.T) {
	r := payoutStart(t)
	for _, schedule := range monitor.Schedules {
		r.Await(string(schedule), func() bool { return !r.scheduleRun(schedule).SucceededAt.IsZero() })
	}
	r.sql(`create function refuse() returns trigger language plpgsql as $$ begin raise 'not today'; end $$;
		create trigger refuse before delete on api_nonces execute function refuse()`)
	run := func() {
		before := r.scheduleRun(monitor.Tidying).RanAt
		r.Await("a run", func() bool {
			if !r.scheduleRun(monitor.Tidying).RanAt.Equal(before) {
				return true
			}
			r.Write(access.Admin, func(tx *db.Tx) error { return tx.Enqueue(t.Context(), jobargs.RunSchedule{Schedule: monitor.Tidying}) })
			return false
		})
	}
	run()
	failed := r.scheduleRun(monitor.Tidying)
	assert.Positive(t, failed.Failures)
	assert.Contains(t, failed.Error, "not today")
	assert.True(t, failed.SucceededAt.Before(failed.RanAt))

	r.sql(`drop trigger refuse on api_nonces`)
	r.Await("a success", func() bool { run(); return r.scheduleRun(monitor.Tidying).Failures == 0 })
}

// BenchmarkIdleServer counts the transactions of a server with a Farm channel and nothing to do, by PostgreSQL's statistics.
func BenchmarkIdleServer(b *testing.B) {
	site := webtest.New(b)
	site.Serve()
	count := func() int64 {
		return webtest.Value[int64](site, `select xact_commit + xact_rollback from pg_stat_database where datname = current_database()`)
	}
	time.Sleep(20 * time.Second) // until each statement is prepared, and the start has been counted
	before := count()
	for b.Loop() {
		time.Sleep(time.Minute)
	}
	b.ReportMetric(float64(count()-before)/b.Elapsed().Seconds(), "transactions/s")
}
