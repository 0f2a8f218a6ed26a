package payouttest_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bursar/domain/ledger"
	"bursar/domain/money"
	"bursar/domain/payout"
	sim "bursar/jobs/farmsim"
	"bursar/web/webtest"
)

const (
	unknown      = "outcome_unknown"
	doubtful     = "channel_conflict"
	paidTwice    = "paid_twice"
	paidAfterAll = "paid_after_refund"
)

const firstPayer = 3309000001

type row struct {
	faults   []sim.Fault
	state    ledger.State
	payments int // in the bank's own ledger
	keys     int
	doubts   []string
	verifies int
}

func faults(list ...sim.Fault) []sim.Fault { return list }

// runRows plays the rows in turn on one site, which takes longer to set up than any of
// them to play. Each has a payer of its own.
func runRows(t *testing.T, rows map[string]row) {
	var payers strings.Builder
	for i := range len(rows) {
		fmt.Fprintf(&payers, "  - { number: \"%d\", name: 张三, bank_account: %q, personal: \"600.00\", labour: \"400.00\" }\n", firstPayer+i, webtest.BankAccount)
	}
	site := load(t, strings.NewReplacer(
		"\naccounts:\n", "\naccounts:\n"+payers.String(),
		`"10000.00"`, fmt.Sprintf("%q", 10_000*money.Yuan+opening*money.Amount(len(rows))),
	).Replace(siteFile("backoff: 10ms", "max_compensations: 2")))
	site.Serve()
	for i, name := range slices.Sorted(maps.Keys(rows)) {
		t.Run(name, func(t *testing.T) {
			r := rig{Site: site.Site, t: t, payer: strconv.Itoa(firstPayer + i), firstCall: len(site.Farm.Calls())}
			// A callback can settle a payout before the send that its next fault was meant for.
			defer r.Farm.ClearScript()
			want, paid := rows[name], len(r.Farm.Payments())
			id := r.pay(want.faults...)
			assert.Equal(t, want.state, r.settle(id).State)
			assert.Len(t, r.Farm.Payments()[paid:], want.payments)
			assert.Len(t, r.keys(), want.keys)
			assert.ElementsMatch(t, want.doubts, r.doubts(id))
			assert.Len(t, r.posts(payout.Verify), want.verifies)
			r.requireMoney(want.state)
		})
	}
	site.MustRun("verify")
}

func TestALookUpFindsATaskThatEverySendHides(t *testing.T) {
	runRows(t, map[string]row{"nulls": {faults: slices.Repeat(faults(sim.Nulls), 50), state: ledger.Success, payments: 1, keys: 1}})
}

func TestEveryAnswerToASend(t *testing.T) {
	paidOnce := func(list ...sim.Fault) row { return row{faults: list, state: ledger.Success, payments: 1, keys: 1} }
	runRows(t, map[string]row{
		"202":                      paidOnce(),
		"no answer, then replayed": paidOnce(sim.DropAnswer),
		"nothing arrived":          paidOnce(sim.DropRequest, sim.ServerError, sim.TooMany, sim.Redirect),
		"502 after it was queued":  paidOnce(sim.BadGateway),
		"unreadable":               paidOnce(sim.HTML, sim.CutOff, sim.Huge),
		"422":                      {faults: faults(sim.Reject), state: ledger.Failed, keys: 1},
		"422 after a refusal":      {faults: faults(sim.Locked, sim.Reject), state: ledger.Failed, keys: 1},
		"422 after no answer":      paidOnce(sim.DropAnswer, sim.Reject),
		"422 after a lost request": paidOnce(sim.DropRequest, sim.Reject),
		"423":                      paidOnce(sim.Locked),
		"401":                      paidOnce(sim.Unauthorized),
		"403":                      paidOnce(sim.Forbidden),
		"404":                      paidOnce(sim.NotOurs),
		"409":                      {faults: faults(sim.KeyTaken), state: ledger.Timeout, keys: 1, doubts: []string{unknown}},
	})
}

func TestEveryRowOfTheGate(t *testing.T) {
	paid := func(doubts []string, verifies int, list ...sim.Fault) row {
		return row{faults: list, state: ledger.Success, payments: 1, keys: 1, doubts: doubts, verifies: verifies}
	}
	open := func(payments int, fault sim.Fault) row {
		return row{faults: faults(fault), state: ledger.Timeout, payments: payments, keys: 1, doubts: []string{unknown}}
	}
	retried := func(list ...sim.Fault) row {
		return row{faults: list, state: ledger.Success, payments: 1, keys: len(list) + 1}
	}
	never := slices.Repeat(faults(sim.NotInLedger), payout.MaxVerifications)
	runRows(t, map[string]row{
		"moved, but the task failed":   paid([]string{doubtful}, 0, sim.SlipMismatch),
		"moved, another amount":        paid([]string{doubtful}, 0, sim.OtherAmount),
		"moved, another payee":         paid([]string{doubtful}, 0, sim.OtherPayee),
		"moved, verified at last":      paid(nil, 2, sim.Deferred, sim.NotInLedger),
		"moved, never verified":        paid([]string{doubtful}, 3, append(faults(sim.Deferred), never...)...),
		"needs reconciliation, paid":   open(1, sim.UnknownPaid),
		"needs reconciliation, unpaid": open(0, sim.UnknownUnpaid),
		"interrupted, paid":            open(1, sim.InterruptedPaid),
		"interrupted, unpaid":          open(0, sim.InterruptedUnpaid),
		"deferred alone, verified":     paid(nil, 1, sim.DeferredNoFlag),
		"deferred alone, not verified": {
			faults: append(faults(sim.DeferredNoFlag), never...), state: ledger.Timeout, payments: 1, keys: 1, doubts: []string{unknown}, verifies: 3,
		},
		"failed before Confirm":    retried(sim.ReviewMismatch, sim.ReviewFieldsMissing),
		"not queued, then no PIN":  retried(sim.EnqueueFailed, sim.PINNotConfigured),
		"failed up to the limit":   {faults: slices.Repeat(faults(sim.ReviewMismatch), 3), state: ledger.Failed, keys: 3},
		"an undocumented error":    open(0, sim.StrangeError),
		"an undocumented state":    open(0, sim.StrangeState),
		"succeeded with no result": open(1, sim.NullResult),
	})
}

func TestAVerificationHandsBackWhatFarmSaw(t *testing.T) {
	r := start(t)
	earlier, err := r.Farm.Book(sim.Movement{Account: r.Farm.Accounts()[0].Number, Amount: -amount, PartyAccount: payee.Account})
	require.NoError(t, err)
	attempt := r.settle(r.pay(sim.Deferred, sim.NotInLedger)).Current()

	calls := r.posts(payout.Verify)
	require.Len(t, calls, 2)
	assert.NotEqual(t, calls[0].Key, calls[1].Key)
	var sent struct {
		Payload struct {
			Before []string `json:"pre_fingerprints"`
			Limit  int      `json:"snapshot_limit"`
		} `json:"payload"`
	}
	require.NoError(t, json.Unmarshal([]byte(calls[1].Body), &sent))
	assert.Equal(t, []string{earlier.Fingerprint}, sent.Payload.Before)
	assert.Equal(t, 15, sent.Payload.Limit)
	assert.Equal(t, r.Farm.Payments()[0].Fingerprint, attempt.Fingerprint)
	assert.Equal(t, r.Farm.Payments()[0].Serial, attempt.Reference)
}

func TestFarmsLaterWord(t *testing.T) {
	t.Parallel()
	const moved = `{"money_moved": true}`
	for name, c := range map[string]struct {
		first                  []sim.Fault
		state, failure, result string
		want                   ledger.State
		keys                   int
		doubts                 []string
	}{
		"failed, after success":     {nil, "failed", "review_mismatch", `{"money_moved": false}`, ledger.Success, 1, []string{doubtful}},
		"paid, after unknown":       {faults(sim.UnknownPaid), "succeeded", "", moved, ledger.Success, 1, nil},
		"unmoved, after unknown":    {faults(sim.UnknownUnpaid), "failed", "enqueue_failed", `{}`, ledger.Success, 2, nil},
		"paid, after it had failed": {slices.Repeat(faults(sim.ReviewMismatch), 3), "succeeded", "", moved, ledger.Failed, 3, []string{paidAfterAll}},
		"paid, after a new attempt": {faults(sim.ReviewMismatch), "succeeded", "", moved, ledger.Success, 2, []string{paidTwice}},
	} {
		t.Run(name, func(t *testing.T) {
			r := start(t, "backoff: 10ms", "max_compensations: 2")
			id := r.pay(c.first...)
			key := r.settle(id).Attempts[0].Key
			asked := len(r.Farm.Calls())
			require.NoError(t, r.Farm.Rewrite(key, c.state, c.failure, c.result))
			r.Await("Bursar to ask again", func() bool { return len(r.Farm.Calls()) > asked })

			assert.Equal(t, c.want, r.settle(id).State)
			assert.ElementsMatch(t, c.doubts, r.doubts(id))
			assert.Len(t, r.keys(), c.keys)
			assert.LessOrEqual(t, len(r.Farm.Payments()), 1)
			r.requireMoney(c.want)
		})
	}
}
