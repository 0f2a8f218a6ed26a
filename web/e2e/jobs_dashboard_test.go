package e2e_test

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bursar/db"
	"bursar/db/admindb"
	"bursar/db/ledgerdb"
	"bursar/db/monitordb"
	"bursar/db/payoutdb"
	"bursar/domain/access"
	"bursar/domain/ledger"
	"bursar/domain/money"
	"bursar/domain/monitor"
	"bursar/domain/payout"
	"bursar/domain/ref"
	"bursar/jobs/farmsim"
	"bursar/views/ui"
	"bursar/web/server"
	"bursar/web/webtest"
)

// clerkElsewhere adds a second institution, and signs its clerk in.
func (r payoutRig) clerkElsewhere() *webtest.Client {
	r.t.Helper()
	r.Write(access.Admin, func(tx *db.Tx) error {
		_, err := admindb.AddInstitution(r.t.Context(), tx, "T02", "示例第二监狱")
		return err
	})
	added := r.RunWithInput(webtest.Password+"\n", "user", "add", "clerk-2", "--role", "clerk", "--institution", "T02")
	require.Zero(r.t, added.Status, added.Err)
	return r.SignInAs("clerk-2", webtest.Password)
}

// failJob stores a job that has failed with each of the errors, and that River leaves alone for a day.
func (r payoutRig) failJob(kind, args string, errors ...string) int64 {
	return webtest.Value[int64](r.Site, `
		insert into river_job (kind, args, state, attempt, max_attempts, attempted_at, scheduled_at, errors)
		values ($1, $2::text::jsonb, 'retryable', cardinality($3::text[]), 25, now(), now() + interval '1 day',
			array(select jsonb_build_object('at', now(), 'attempt', n, 'error', e) from unnest($3::text[]) with ordinality u (e, n)))
		returning id`, kind, args, errors)
}

func (r payoutRig) send(client *webtest.Client, method, path, body string, header http.Header) (status int, answer string) {
	r.t.Helper()
	request, err := http.NewRequestWithContext(r.t.Context(), method, r.URL+path, strings.NewReader(body))
	require.NoError(r.t, err)
	request.Header = header
	request.Header.Set("Accept-Language", "en")
	response, err := client.HTTP.Do(request)
	require.NoError(r.t, err)
	defer response.Body.Close()
	content, err := io.ReadAll(response.Body)
	require.NoError(r.t, err)
	return response.StatusCode, string(content)
}

func TestAFailedCompensationIsTakenFromTheDashboardToItsEnd(t *testing.T) {
	r := payoutStart(t, "timeout: 0.2s", "max_compensations: 3")
	clerk := r.Browser(access.Clerk).Go(monitor.DashboardPath).Expect("Failed compensations", "No job keeps failing")
	webtest.Evaluate[bool](clerk, `window.sameDocument = true`)
	r.Farm.SetDown(true)
	id := r.pay()
	r.failJob("reconcile", `{"institution": 1}`, "a", "b", "the sample disk is full")
	clerk.Expect("Payout of 700.00 to 张母", "Money at stake 700.00", "None. Bursar has stopped trying by itself.", "do not pay again")

	clerk.TabTo("Open the payout")
	webtest.Evaluate[bool](clerk, `document.querySelector("#dashboard details").open = true`)
	r.failJob("work_batch", `{"institution": 1}`, "a", "b", "a later error")
	clerk.Expect("a later error", "Sent attempt 1 to Farm", "No usable answer")
	assert.Equal(t, "Open the payout", webtest.Evaluate[string](clerk, `document.activeElement.textContent`))
	clerk.Accessible().Screenshot("dashboard-en")

	auditor := r.SignIn(access.Auditor).Get(monitor.DashboardPath).Expect("Payout of 700.00")
	assert.NotContains(t, auditor.Text(), "Ask the bank again")
	admin := r.SignIn(access.Admin).Get(monitor.DashboardPath).Expect("Payouts not yet settled 1", "River’s own pages")
	for _, hidden := range []string{"700.00", "张", webtest.Zhang} {
		assert.NotContains(t, admin.Text(), hidden)
	}
	r.Browser(access.Supervisor).Go("/language?to=zh&next=" + monitor.DashboardPath).Expect("补偿失败的付款").Screenshot("dashboard-zh")

	clerk.Click("Ask the bank again").Expect("Farm’s answer will show on this page", "Payout of 700.00")
	r.Await("a second dead letter", func() bool { return r.get(id).Dead() })
	r.Farm.SetDown(false)
	key := `document.querySelector("#dashboard form input").value`
	used := webtest.Evaluate[string](clerk, key)
	r.Await("the page to be updated", func() bool { return webtest.Evaluate[string](clerk, key) != used })
	clerk.Click("Ask the bank again").Expect("Lately settled", "Payouts not yet settled 0").Screenshot("dashboard-settled")
	assert.True(t, webtest.Evaluate[bool](clerk, `window.sameDocument === true`), "the page was never left")
	r.requireMoney(ledger.Success)
	assert.Len(t, r.Farm.Payments(), 1)
}

func TestTheDashboardIsBoundedAndShowsOneInstitution(t *testing.T) {
	r := payoutStart(t)
	r.Farm.SetDown(true)
	for i := range 11 {
		r.payFrom(webtest.Zhang, money.Amount(1+i)*money.Yuan)
	}
	r.awaitSQL("them to be sent", `count(*) = 11 from payout_attempts`)
	r.sql(`update payouts set compensation_failed = true`)
	thrice := func(text string) []string { return []string{text, text, text} }
	r.failJob("reconcile", `{"institution": 1}`, thrice("our error")...)
	r.failJob("reconcile", `{"institution": 2}`, thrice("their error")...)
	r.failJob("deliver_webhooks", `{}`, thrice("a shared error")...)

	ours := r.SignIn(access.Clerk).Get(monitor.DashboardPath).
		Expect("Money at stake 66.00", "1 more are not shown", "our error", "Deliver webhooks").Text()
	assert.Equal(t, 10, strings.Count(ours, "Open the payout"))
	assert.NotContains(t, ours, "their error")
	assert.NotContains(t, ours, "a shared error")
	assert.NotContains(t, r.SignIn(access.Admin).Get(monitor.DashboardPath).Expect("a shared error").Text(), "their error")

	theirs := r.clerkElsewhere().Get(monitor.DashboardPath).Expect("Money at stake 0.00", "their error", "Deliver webhooks").Text()
	for _, hidden := range []string{"our error", "a shared error", "张母"} {
		assert.NotContains(t, theirs, hidden)
	}
}

func TestOnlyWorkThatStillFailsRaisesAnAlert(t *testing.T) {
	r := payoutLoad(t, payoutSiteFile())
	alerts := func() []string {
		require.NoError(t, monitordb.Watch(t.Context(), r.DB, access.System(1)))
		return webtest.Value[[]string](r.Site,
			`select array(select cause from alerts where kind = 'failing_job' and link = '/job-dashboard' and cleared_at is null order by 1)`)
	}
	change := func(id int64, to string) { r.sql(fmt.Sprintf(`update river_job set %s where id = %d`, to, id)) }
	const ours = `{"institution": 1}`
	r.failJob("work_batch", ours, "a", "b")
	r.failJob("schedule", `{}`, "a", "b", "c")
	r.failJob("follow_task", ours, "compensation 1", "compensation 2", "a")
	r.failJob("follow_task", ours, "a", "b", "c", "compensation 1")
	change(r.failJob("payout_timer", ours, "a", "b", "c"), `state = 'scheduled', metadata = '{"snoozes": 1}', attempted_at = now() + interval '5 seconds'`)
	change(r.failJob("send_payout", ours, "a", "b", "c"), `errors[3] = jsonb_build_object('at', now() - interval '2 hours', 'error', 'c')`)
	change(r.failJob("statement_file", ours, "a", "b", "c"), `state = 'completed', finalized_at = now()`)
	r.sql(`insert into schedule_runs values ('alerts', 1, now(), null, 2, 'x'), ('suspense', 2, now(), null, 3, 'x')`)
	assert.Empty(t, alerts())

	change(r.failJob("reconcile", ours, "a", "b", "c"), `state = 'discarded', finalized_at = now()`)
	change(r.failJob("payout_timer", ours, "a", "b", "c"), `state = 'available', metadata = '{"snoozes": 1}'`)
	r.sql(`insert into schedule_runs values ('tidying', 0, now(), null, 3, 'x')`)
	assert.Equal(t, []string{"job payout_timer", "job reconcile", "schedule tidying"}, alerts())

	r.sql(`delete from river_job; update schedule_runs set failures = 0`)
	assert.Empty(t, alerts())
}

func TestAFailingLinkToTheExchangeIsShownAndRaisesAnAlert(t *testing.T) {
	t.Parallel()
	exchange := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusBadGateway) }))
	t.Cleanup(exchange.Close)
	site := webtest.NewFrom(t, webtest.SiteFile+fmt.Sprintf("\nexchanges: [{member: M01, base_url: %q, poll_every: 300ms}]\n", exchange.URL))
	site.Serve()
	site.Await("the alert", func() bool {
		require.NoError(t, monitordb.Watch(t.Context(), site.DB, access.System(1)))
		return webtest.Value[bool](site, `select exists (select from alerts where cause = 'job poll_exchange')`)
	})
	site.SignIn(access.Admin).Get("/alerts").Follow("“Call the bill exchange” keeps failing.").Expect("Jobs that keep failing", "Call the bill exchange")
}

func TestPollingKeepsNoSessionAlive(t *testing.T) {
	r := payoutStart(t)
	clerk := r.SignIn(access.Clerk)
	poll := func() int {
		status, _ := r.send(clerk, http.MethodGet, monitor.DashboardPath, "", http.Header{ui.PollHeader: {"true"}, "Hx-Request": {"true"}})
		return status
	}
	expiry := func() time.Time { return webtest.Value[time.Time](r.Site, `select max(expiry) from sessions`) }
	r.sql(`update sessions set expiry = now() + interval '10 minutes'`)
	before := expiry()
	assert.Equal(t, http.StatusOK, poll())
	assert.Equal(t, before, expiry())
	clerk.Get(monitor.DashboardPath)
	assert.True(t, expiry().After(before))
	r.sql(`update sessions set expiry = now() - interval '1 second'`)
	assert.Equal(t, http.StatusUnauthorized, poll())
}

func TestRiversPagesCannotStopOrDeleteWork(t *testing.T) {
	r := payoutStart(t)
	admin := r.SignIn(access.Admin)
	job := r.failJob("deliver_webhooks", `{}`, "a sample error")
	ids := fmt.Sprintf(`{"ids": ["%d"]}`, job)
	call := func(route, body string) (int, string) {
		method, path, _ := strings.Cut(route, " ")
		return r.send(admin, method, "/jobs/api"+path, body, http.Header{"Content-Type": {"application/json"}})
	}
	audited := func(action string) int {
		return webtest.Value[int](r.Site, `select count(*) from audit_records where action = $1`, action)
	}
	refused := map[string]string{
		"POST /jobs/cancel": ids, "POST /jobs/delete": ids, "PUT /queues/default/pause": "", "PUT /queues/*/pause": "",
		"PATCH /queues/default": `{"concurrency": {"global_limit": 1}}`, "POST /something-new": "", "GET /something-new": "",
	}
	for route, body := range refused {
		status, answer := call(route, body)
		assert.Equal(t, http.StatusForbidden, status, route)
		assert.Contains(t, answer, "To stop payouts, use Pauses", route)
	}
	assert.Equal(t, len(refused), audited("access.refused"))
	assert.Equal(t, "retryable", webtest.Value[string](r.Site, `select state::text from river_job where id = $1`, job))
	assert.Zero(t, webtest.Value[int](r.Site, `select count(*) from river_queue where paused_at is not null or metadata <> '{}'`))

	browser := r.Browser(access.Admin)
	browser.ExpectFailures.Store(true) // River's script tries whether it may use eval, and logs a refusal
	browser.Go(monitor.DashboardPath).Screenshot("dashboard-admin").Click("River’s own pages").Expect("Retryable")
	browser.Go("/jobs/queues").Expect("schedules", "statements").Go("/jobs/queues/default").Expect("default")
	browser.Go("/jobs/jobs?state=retryable").Expect("deliver_webhooks")
	browser.Go(fmt.Sprint("/jobs/jobs/", job)).Expect("a sample error")
	assert.Equal(t, len(refused), audited("access.refused"), "reading asks for nothing that is refused")

	for route, body := range map[string]string{"POST /jobs/retry": ids, "PUT /queues/default/resume": ""} {
		status, answer := call(route, body)
		assert.Equal(t, http.StatusOK, status, answer)
	}
	assert.Equal(t, 2, audited("jobs.changed"))

	browser.Go(fmt.Sprint("/jobs/jobs/", r.failJob("deliver_webhooks", `{}`, "x"))).
		Click("Cancel").Click("Show Error").Expect("To stop payouts, use Pauses").Screenshot("river-refused")
}

func TestTheMakerIsToldOfAPayoutThatDidNotReachItsPayee(t *testing.T) {
	r := payoutStart(t)
	const told = "Payouts that did not reach their payee"
	clerk, supervisor := r.SignIn(access.Clerk), r.SignIn(access.Supervisor)
	cancelled := r.payFrom(webtest.Wang, 6000*money.Yuan)
	r.Write(access.Clerk, func(tx *db.Tx) error { return payoutdb.Cancel(t.Context(), tx, cancelled, "a mistake") })
	rejected := r.payFrom(webtest.Wang, 6001*money.Yuan)
	r.Write(access.Supervisor, func(tx *db.Tx) error {
		_, err := server.Desk.Reject(t.Context(), tx, r.reviewOf(rejected), "wrong payee")
		return err
	})
	assert.NotContains(t, clerk.Get("/").Text(), told)

	refused := r.await(r.pay(farmsim.Reject), ledger.Failed).ID
	clerk.Get("/").Expect(told, "700.00", "Farm rejected the request").Follow(refused.Short()).Expect("张母")
	r.Browser(access.Clerk).Go("/").Accessible().Screenshot("today-refused")
	assert.NotContains(t, supervisor.Get("/").Text(), told)
	r.Write(access.Supervisor, func(tx *db.Tx) error { return payoutdb.DismissNotice(t.Context(), tx, refused) })
	assert.NotContains(t, clerk.Get("/").Submit("Dismiss", nil).Expect("The notice is dismissed").Text(), told)

	returned := r.await(r.payFrom(webtest.Li, 50*money.Yuan), ledger.Success).ID
	r.Write(access.Clerk, func(tx *db.Tx) error {
		_, err := ledgerdb.PostOne(t.Context(), tx, ledger.Clear{Transaction: returned, Amount: -50 * money.Yuan})
		require.NoError(t, err)
		_, err = ledgerdb.PostOne(t.Context(), tx, ledger.Reverse{ID: tx.CallerID("back"), Original: returned, Returned: 50 * money.Yuan})
		return err
	})
	assert.NotContains(t, supervisor.Get("/").Text(), told)
	clerk.Get("/").Expect(returned.Short(), "The bank sent it back.")

	r.Farm.Script(farmsim.Reject)
	var ordered ref.ID
	require.NoError(t, r.DB.Write(t.Context(), access.ClientActor(1, "till", []access.Scope{"payouts"}), func(tx *db.Tx) error {
		account, err := ledgerdb.AccountByNumber(t.Context(), tx, webtest.Wang)
		require.NoError(t, err)
		ordered = tx.CallerID("by a program")
		_, _, err = payoutdb.Create(t.Context(), tx, payoutdb.Request{ID: ordered, Account: account.ID, Payee: payoutPayee, Amount: money.Yuan})
		return err
	}))
	r.await(ordered, ledger.Failed)
	clerk.Get("/").Expect(ordered.Short())
	assert.NotContains(t, r.SignIn(access.Auditor).Get("/").Text(), told)
	assert.NotContains(t, r.clerkElsewhere().Get("/").Text(), told)

	_, err := r.DB.Pool.Exec(t.Context(), `update payouts set failed_at = failed_at - $1::interval`, payout.NoticeFor)
	require.NoError(t, err)
	assert.NotContains(t, clerk.Get("/").Text(), ordered.Short())
}
