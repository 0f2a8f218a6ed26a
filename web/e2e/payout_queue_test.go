package e2e_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"bursar/domain/fault"
	"bursar/domain/ledger"
	"bursar/domain/payout"
)

func (r payoutRig) awaitCalls(more int) {
	r.t.Helper()
	before := len(r.Farm.Calls())
	r.Await("more calls to Farm", func() bool { return len(r.Farm.Calls()) >= before+more })
}

func TestAQueuedTransferIsFollowedToItsEnd(t *testing.T) {
	r := payoutStart(t, "timeout: 0.2s", "max_compensations: 1", "callbacks: false", "backoff: 10ms")
	r.Farm.Hold(device, true)
	id := r.pay()
	r.Await("Farm to take it", func() bool { return r.get(id).Current().Standing == payout.Working })
	r.await(id, ledger.Timeout)
	r.awaitCalls(3)
	r.Farm.SetDown(true)
	r.awaitCalls(3)
	r.Farm.SetDown(false)
	waiting := r.get(id)
	assert.Zero(t, waiting.Compensations)
	assert.Empty(t, r.doubts(id))
	assert.Equal(t, "payout_running", fault.Code(waiting.CheckRuling()))

	r.Await("an owner, a day later", func() bool {
		r.sql(`update payouts set timeout_at = now() - interval '25 hours'`)
		return len(r.doubts(id)) > 0
	})
	assert.Equal(t, []string{unknown}, r.doubts(id))
	assert.False(t, r.get(id).Dead())
	r.awaitSQL("a look-up within the hour", `exists (select from farm_tasks where due_at between now() + interval '50 minutes' and now() + interval '1 hour')`)

	r.Farm.Hold(device, false)
	r.Await("the bank to pay", r.Farm.Idle)
	r.sql(`update farm_tasks set due_at = now()`)
	r.await(id, ledger.Success)
	assert.Empty(t, r.doubts(id))
	assert.Len(t, r.Farm.Payments(), 1)
}

func TestAQueuedPullIsNotGivenUp(t *testing.T) {
	r := payoutStart(t, "timeout: 1ms", "max_compensations: 1", "poll_every: 10ms")
	sum := r.deposit(1, 0)
	r.Farm.Hold(device, true)
	r.requestPull()
	r.awaitCalls(15)
	r.Farm.Hold(device, false)
	r.idle()
	assert.Equal(t, sum, r.deposited())
}
