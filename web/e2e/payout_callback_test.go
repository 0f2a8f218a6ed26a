package e2e_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bursar/domain/ledger"
	"bursar/domain/payout"
	"bursar/jobs/farmsim"
	"bursar/web/webtest"
)

func TestPollingAloneIsEnough(t *testing.T) {
	r := payoutStart(t, "callbacks: false")
	r.await(r.pay(), ledger.Success)
	assert.NotContains(t, r.posts(payout.Transfer)[0].Body, "callback_url")
}

func TestACallbackAloneIsEnough(t *testing.T) {
	r := payoutStart(t, "poll_every: 1h", "backoff: 1h")
	r.await(r.pay(farmsim.DoubleCallback), ledger.Success)
	r.requireMoney(ledger.Success)

	// The send's answer is lost, so the callback names a task that is new to us.
	r.Farm.Script(farmsim.DropAnswer)
	r.await(r.payFrom(webtest.Wang, amount), ledger.Success)
	assert.Len(t, r.posts(payout.Transfer), 2)
	assert.Len(t, r.Farm.Payments(), 2)
}

func TestARefusedCallbackAddressIsLeftOut(t *testing.T) {
	r := payoutStart(t)
	r.Farm.SetCallbackURL(strings.Replace(r.URL, "127.0.0.1", "localhost", 1) + "/healthz")
	r.await(r.pay(), ledger.Success)
	assert.Len(t, r.keys(), 1)
	assert.Len(t, r.posts(payout.Transfer), 2)

	r.await(r.payFrom(webtest.Wang, amount), ledger.Success)
	assert.Len(t, r.posts(payout.Transfer), 3, "and from the next payout too")
}

func TestARequestThatIsRejectedAnywayDoesNotEndCallbacks(t *testing.T) {
	r := payoutStart(t)
	r.await(r.pay(farmsim.Reject), ledger.Failed)
	r.await(r.pay(), ledger.Success)
	sends := r.posts(payout.Transfer)
	require.Len(t, sends, 3)
	assert.NotContains(t, sends[1].Body, "callback_url")
	assert.Contains(t, sends[2].Body, "callback_url")
}

func TestNothingInACallbackMovesMoney(t *testing.T) {
	r := payoutStart(t, "poll_every: 1h")
	id := r.pay(farmsim.Stuck)
	r.Await("Farm to take it", func() bool { return r.get(id).Current().Standing == payout.Working })
	task := webtest.Value[string](r.Site, `select task_id from farm_tasks`)

	for _, body := range []string{
		fmt.Sprintf(`{"task_id": %q, "state": "succeeded", "result": {"money_moved": true}}`, task),
		fmt.Sprintf(`{"task_id": %q, "state": "failed", "error": "review_mismatch"}`, task),
		`{"task_id": "never-ordered", "type": "transfer", "state": "succeeded"}`,
	} {
		asked := len(r.Farm.Calls())
		require.Equal(t, http.StatusOK, r.callBack(body))
		r.Await("Bursar to ask Farm", func() bool { return len(r.Farm.Calls()) > asked })
	}
	for _, body := range []string{"", "<html>", "\x00\xff", `{"task_id": 7}`, `{"task_id": "../balance"}`, `{"event": "balance.changed"}`} {
		assert.Equal(t, http.StatusOK, r.callBack(body))
	}
	assert.Equal(t, http.StatusRequestEntityTooLarge, r.callBack(strings.Repeat(" ", 1<<20+1)))
	assert.Equal(t, http.StatusNotFound, r.Visitor().Post("/callbacks/farm/farm/guess", nil).Status)
	r.Await("the answers", func() bool {
		return !webtest.Value[bool](r.Site, `select exists (select from farm_tasks where due_at < now() + interval '1 minute')`)
	})
	assert.Equal(t, ledger.BankSubmitted, r.get(id).State)
	assert.Equal(t, 2, webtest.Value[int](r.Site, `select count(*) from farm_tasks`), "only a well-formed id is asked about")

	r.Farm.Release()
	r.await(id, ledger.Success)
	assert.Len(t, r.keys(), 1)
}
