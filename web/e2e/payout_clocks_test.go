package e2e_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bursar/db"
	"bursar/db/payoutdb"
	"bursar/domain/access"
	"bursar/domain/fault"
	"bursar/domain/ledger"
	"bursar/domain/money"
	"bursar/domain/payout"
	"bursar/domain/ref"
	"bursar/jobs/farmsim"
	"bursar/web/webtest"
)

func (r payoutRig) cancel(id ref.ID) error {
	return r.try(access.Clerk, func(tx *db.Tx) error { return payoutdb.Cancel(r.t.Context(), tx, id, "no longer wanted") })
}

func TestAPayoutEnteredAgainWhileTheOutcomeIsUnknownIsNotSent(t *testing.T) {
	r := payoutStart(t, "timeout: 0.2s", "max_compensations: 1", "callbacks: false")
	r.Farm.Hold(device, true)
	first := r.payFrom(r.payer, amount/2)
	r.await(first, ledger.Timeout)
	again := r.payFrom(r.payer, amount/2)
	require.True(t, r.get(again).Suspect)

	r.Farm.Hold(device, false)
	r.await(first, ledger.Success)
	r.Write(access.Clerk, func(tx *db.Tx) error {
		p, err := payoutdb.Lock(t.Context(), tx, again)
		require.NoError(t, err)
		return payoutdb.Screen(t.Context(), tx, &p)
	})
	assert.True(t, r.get(again).Suspect)
	require.NoError(t, r.cancel(again))
	assert.Len(t, r.Farm.Payments(), 1)
}

func TestATimeoutIsCompensatedThenADeadLetter(t *testing.T) {
	r := payoutStart(t, "timeout: 0.2s", "max_compensations: 3", "callbacks: false")
	r.Farm.SetDown(true)
	id := r.pay()
	dead := r.settle(id)
	require.True(t, dead.Dead())
	assert.Equal(t, ledger.Timeout, dead.State)
	assert.Equal(t, 3, dead.Compensations)
	assert.Equal(t, []string{unknown}, r.doubts(id))
	assert.Equal(t, "payout_with_bank", fault.Code(r.cancel(id)))
	assert.Equal(t, "payout_sending", fault.Code(dead.CheckRuling()))
	r.requireMoney(ledger.Timeout)

	r.Farm.SetDown(false)
	r.await(r.payFrom(webtest.Wang, amount), ledger.Success) // it holds up no other

	r.Write(access.Clerk, func(tx *db.Tx) error { return payoutdb.AskFarmAgain(t.Context(), tx, id) })
	r.await(id, ledger.Success)
	assert.Empty(t, r.doubts(id))
	assert.Len(t, r.keys(), 2)
}

func TestACallThatHangsIsGivenUp(t *testing.T) {
	r := payoutStart(t, "request_timeout: 0.3s", "callbacks: false")
	r.await(r.pay(farmsim.Hang), ledger.Success)
	assert.Len(t, r.Farm.Payments(), 1)
	assert.Len(t, r.keys(), 1)
}

// These tests check only that calls are not too early, which a busy machine cannot cause.
func TestTheBackoffDoubles(t *testing.T) {
	r := payoutStart(t, "backoff: 150ms")
	r.await(r.pay(farmsim.ServerError, farmsim.ServerError, farmsim.ServerError), ledger.Success)
	calls := r.Farm.Calls()
	for i, least := range []int64{150, 300, 600} {
		assert.GreaterOrEqual(t, calls[i+1].At.Sub(calls[i].At).Milliseconds(), least)
	}
}

func TestTheRateLimitSpacesCalls(t *testing.T) {
	r := payoutLoad(t, payoutSiteFile("calls_per_second: 5"))
	for range 4 {
		r.payFrom(webtest.Wang, money.Yuan)
	}
	began := time.Now()
	r.Serve()
	r.Serve() // the limit is the channel's, not a server's
	r.Await("eight calls", func() bool { return len(r.Farm.Calls()) >= 8 })
	assert.GreaterOrEqual(t, r.Farm.Calls()[7].At.Sub(began), 7*200*time.Millisecond)
}

func TestTheBreakerLetsOneCallThroughAtATime(t *testing.T) {
	const backoff = 200 * time.Millisecond
	r := payoutStart(t, "backoff: 200ms")
	r.Farm.SetDown(true)
	var ids []ref.ID
	for range 12 {
		ids = append(ids, r.payFrom(webtest.Wang, money.Yuan))
	}
	r.Await("the breaker to open, and the calls under way to end", func() bool {
		return webtest.Value[bool](r.Site, `
			select exists (select from farm_links where failures >= $1) and not exists (select from farm_tasks where calling)`,
			payout.BreakerFailures)
	})
	before := len(r.Farm.Calls())
	r.Await("three probes", func() bool { return len(r.Farm.Calls()) >= before+3 })
	probes := r.Farm.Calls()[before:]
	assert.GreaterOrEqual(t, probes[2].At.Sub(probes[0].At), 2*backoff)
	r.Await("a task for each payout", func() bool {
		return webtest.Value[int](r.Site, `select count(*) from farm_tasks where purpose = 'pay'`) == len(ids)
	})
	stuck := r.SignIn(access.Clerk).Get("/payouts/stuck")
	for _, id := range ids {
		stuck.Expect(id.Short())
	}

	r.Farm.SetDown(false)
	for _, id := range ids {
		r.await(id, ledger.Success)
	}
	assert.Len(t, r.Farm.Payments(), len(ids))
}

const otherWing = "3302000001"

func twoDevices(settings ...string) string {
	return strings.Replace(payoutSiteFile(settings...), "\naccounts:\n", `
  - { number: "9000000002", bank: KTB, kind: dedicated, channel: farm, device_code: DEVICE-2, opening_date: 2020-01-31, opening_balance: "900.00" }

accounts:
  - { number: "3302000001", name: 赵六, bank_account: "9000000002", personal: "900.00" }
`, 1)
}

func TestALockedDevicePausesAlone(t *testing.T) {
	r := payoutLoad(t, twoDevices("timeout: 0.2s", "max_compensations: 1"))
	r.Serve()
	id := r.pay(farmsim.DeviceLocked)
	r.Await("the pause", r.paused)
	r.Await("two probes", func() bool { return len(r.posts(payout.Balance)) >= 2 })
	assert.Len(t, r.keys(), 1, "the next attempt waits")

	other := r.payFrom(otherWing, amount)
	r.Await("the other device to pay", func() bool { return len(r.Farm.Payments()) == 1 })
	assert.Equal(t, payout.AttemptKey(other.String(), 1), r.Farm.Payments()[0].Key)

	r.Farm.SetLocked(device, false)
	assert.Len(t, r.await(id, ledger.Success).Attempts, 2)
	assert.Len(t, r.Farm.Payments(), 2)
	assert.False(t, r.paused())
}

func TestARefusedKeyPausesTheChannel(t *testing.T) {
	r := payoutLoad(t, twoDevices())
	r.Serve()
	r.Farm.SetAPIKey("changed")
	first := r.pay()
	r.Await("the pause", r.paused)
	second := r.payFrom(otherWing, amount)
	probed := len(r.posts(payout.Balance))
	r.Await("three probes", func() bool { return len(r.posts(payout.Balance)) >= probed+3 })
	assert.Len(t, r.posts(payout.Transfer), 1)

	r.Farm.SetAPIKey(r.Env["FARM_API_KEY"])
	r.await(first, ledger.Success)
	r.await(second, ledger.Success)
	assert.Len(t, r.keys(), 2)
}

func TestOnlyAPayoutThatWasAlwaysRefusedCanBeCancelled(t *testing.T) {
	r := payoutStart(t)
	r.Farm.SetLocked(device, true)
	r.Farm.Script(farmsim.DropRequest)
	doubted := r.payFrom(webtest.Wang, amount)
	r.Await("the pause", r.paused)
	refused := r.pay()
	r.Await("it to wait", func() bool { return len(r.get(refused).Attempts) == 1 })

	clerk := r.SignIn(access.Clerk)
	clerk.Get("/payouts/stuck").Expect(refused.Short(), "1,400.00")
	clerk.Get("/transactions/" + refused.String()).Expect("The bank device is locked. The payout waits")

	assert.Equal(t, "payout_with_bank", fault.Code(r.cancel(doubted)))
	require.NoError(t, r.cancel(refused))
	r.requireMoney(ledger.Failed)

	r.Farm.SetLocked(device, false)
	r.await(doubted, ledger.Success)
	r.idle()
	assert.Len(t, r.Farm.Payments(), 1)
}

func TestAPayoutThatWasAlwaysRefusedWaitsWithoutTimingOut(t *testing.T) {
	r := payoutStart(t)
	r.Farm.SetLocked(device, true)
	id := r.pay()
	r.Await("the pause", r.paused)
	webtest.Value[bool](r.Site, `update payouts set timeout_at = now() - interval '1 hour' returning true`)
	r.Await("the timer to stop", func() bool { return r.get(id).TimeoutAt.IsZero() })
	assert.Equal(t, ledger.BankSubmitted, r.get(id).State)
	assert.NotContains(t, r.SignIn(access.Clerk).Get("/transactions/"+id.String()).Expect("it can still be cancelled").Text(), "may have paid")

	r.Farm.Script(farmsim.Stuck)
	r.Farm.SetLocked(device, false)
	r.Await("Farm to take it", func() bool { return r.get(id).Current().Standing == payout.Working })
	assert.False(t, r.get(id).TimeoutAt.IsZero(), "the timer runs again")
	webtest.Value[bool](r.Site, `update payouts set timeout_at = now() - interval '1 hour' returning true`)
	r.await(id, ledger.Timeout)
	assert.Len(t, r.keys(), 1)
}

func TestManyPayoutsUnderRandomFaultsOnTwoServers(t *testing.T) {
	r := payoutStart(t, "backoff: 10ms", "max_compensations: 2", "calls_per_second: 500")
	r.Serve()
	r.Farm.SetFaultPercent(60)
	var ids []ref.ID
	for i := range 40 {
		ids = append(ids, r.payFrom(webtest.Wang, money.Yuan+money.Amount(i)))
	}
	want := ledger.Balances{Personal: 7000 * money.Yuan}
	for _, id := range ids {
		p := r.settle(id)
		paid := len(slices.DeleteFunc(r.Farm.Payments(), func(m farmsim.Movement) bool { return m.Amount != -p.Amount }))
		switch p.State {
		case ledger.Success:
			assert.Equal(t, 1, paid)
			want.Personal -= p.Amount
		case ledger.Failed:
			assert.Zero(t, paid)
		default:
			assert.LessOrEqual(t, paid, 1)
			assert.Equal(t, []string{unknown}, r.doubts(id))
			want.Personal, want.InTransit = want.Personal-p.Amount, want.InTransit+p.Amount
		}
	}
	want.Book = want.Personal
	assert.Equal(t, want, r.balances(webtest.Wang))
}
