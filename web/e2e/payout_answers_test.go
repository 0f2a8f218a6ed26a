package e2e_test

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
	"bursar/jobs/farmsim"
	"bursar/web/webtest"
)

const (
	unknown      = "outcome_unknown"
	doubtful     = "channel_conflict"
	paidTwice    = "paid_twice"
	paidAfterAll = "paid_after_refund"
)

const firstPayer = 3309000001

type payoutRow struct {
	faults   []farmsim.Fault
	state    ledger.State
	payments int // in the bank's own ledger
	keys     int
	doubts   []string
	verifies int
}

func faults(list ...farmsim.Fault) []farmsim.Fault { return list }

// runRows plays the rows in turn on one site, which takes longer to set up than any of
// them to play. Each has a payer of its own, and a payee too: a probe's early callback can prompt
// a pull, and an earlier row's debit to the same payee would then stop the payout as a duplicate.
func runRows(t *testing.T, rows map[string]payoutRow) {
	var payers strings.Builder
	for i := range len(rows) {
		fmt.Fprintf(&payers, "  - { number: \"%d\", name: 张三, bank_account: %q, personal: \"600.00\", labour: \"400.00\" }\n", firstPayer+i, webtest.BankAccount)
	}
	site := payoutLoad(t, strings.NewReplacer(
		"\naccounts:\n", "\naccounts:\n"+payers.String(),
		`"10000.00"`, fmt.Sprintf("%q", 10_000*money.Yuan+opening*money.Amount(len(rows))),
	).Replace(payoutSiteFile("backoff: 10ms", "max_compensations: 2")))
	site.Serve()
	for i, name := range slices.Sorted(maps.Keys(rows)) {
		t.Run(name, func(t *testing.T) {
			r := payoutRig{Site: site.Site, t: t, payer: strconv.Itoa(firstPayer + i), payee: payoutPayee, firstCall: len(site.Farm.Calls())}
			r.payee.Account = "620000" + r.payer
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
	runRows(t, map[string]payoutRow{"nulls": {faults: slices.Repeat(faults(farmsim.Nulls), 50), state: ledger.Success, payments: 1, keys: 1}})
}

// domain/payout tests what every answer means. These rows test each thing that is then done.
func TestEachKindOfAnswerToASend(t *testing.T) {
	paidOnce := func(list ...farmsim.Fault) payoutRow {
		return payoutRow{faults: list, state: ledger.Success, payments: 1, keys: 1}
	}
	runRows(t, map[string]payoutRow{
		"no answer, then replayed": paidOnce(farmsim.DropAnswer),
		"nothing arrived":          paidOnce(farmsim.DropRequest, farmsim.ServerError, farmsim.TooMany, farmsim.Redirect),
		"502 after it was queued":  paidOnce(farmsim.BadGateway),
		"unreadable":               paidOnce(farmsim.HTML, farmsim.CutOff, farmsim.Huge),
		"422":                      {faults: faults(farmsim.Reject), state: ledger.Failed, keys: 1},
		"422 after a refusal":      {faults: faults(farmsim.Locked, farmsim.Reject), state: ledger.Failed, keys: 1},
		"422 after no answer":      paidOnce(farmsim.DropAnswer, farmsim.Reject),
		"422 after a lost request": paidOnce(farmsim.DropRequest, farmsim.Reject),
		"423":                      paidOnce(farmsim.Locked),
		"401":                      paidOnce(farmsim.Unauthorized),
		"409":                      {faults: faults(farmsim.KeyTaken), state: ledger.Timeout, keys: 1, doubts: []string{unknown}},
	})
}

func TestEachOutcomeOfTheGate(t *testing.T) {
	paid := func(doubts []string, verifies int, list ...farmsim.Fault) payoutRow {
		return payoutRow{faults: list, state: ledger.Success, payments: 1, keys: 1, doubts: doubts, verifies: verifies}
	}
	open := func(payments int, fault farmsim.Fault) payoutRow {
		return payoutRow{faults: faults(fault), state: ledger.Timeout, payments: payments, keys: 1, doubts: []string{unknown}}
	}
	retried := func(list ...farmsim.Fault) payoutRow {
		return payoutRow{faults: list, state: ledger.Success, payments: 1, keys: len(list) + 1}
	}
	never := slices.Repeat(faults(farmsim.NotInLedger), payout.MaxVerifications)
	runRows(t, map[string]payoutRow{
		"moved, but the task failed": paid([]string{doubtful}, 0, farmsim.SlipMismatch),
		"moved, another amount":      paid([]string{doubtful}, 0, farmsim.OtherAmount),
		"moved, verified at last":    paid(nil, 2, farmsim.Deferred, farmsim.NotInLedger),
		"moved, never verified":      paid([]string{doubtful}, 3, append(faults(farmsim.Deferred), never...)...),
		"needs reconciliation, paid": open(1, farmsim.UnknownPaid),
		"interrupted, paid":          open(1, farmsim.InterruptedPaid),
		"deferred alone, verified":   paid(nil, 1, farmsim.DeferredNoFlag),
		"deferred alone, not verified": {
			faults: append(faults(farmsim.DeferredNoFlag), never...), state: ledger.Timeout, payments: 1, keys: 1, doubts: []string{unknown}, verifies: 3,
		},
		"failed before Confirm":    retried(farmsim.ReviewMismatch, farmsim.ReviewFieldsMissing),
		"not queued, then no PIN":  retried(farmsim.EnqueueFailed, farmsim.PINNotConfigured),
		"failed up to the limit":   {faults: slices.Repeat(faults(farmsim.ReviewMismatch), 3), state: ledger.Failed, keys: 3},
		"an undocumented state":    open(0, farmsim.StrangeState),
		"succeeded with no result": open(1, farmsim.NullResult),
	})
}

func TestAVerificationHandsBackWhatFarmSaw(t *testing.T) {
	r := payoutStart(t)
	earlier, err := r.Farm.Book(farmsim.Movement{Account: r.Farm.Accounts()[0].Number, Amount: -amount, PartyAccount: payoutPayee.Account})
	require.NoError(t, err)
	attempt := r.settle(r.pay(farmsim.Deferred, farmsim.NotInLedger)).Current()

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

func TestFarmChangesItsAnswer(t *testing.T) {
	t.Parallel()
	const moved = `{"money_moved": true}`
	for name, c := range map[string]struct {
		first                  []farmsim.Fault
		state, failure, result string
		want                   ledger.State
		keys                   int
		doubts                 []string
	}{
		"failed, after success":     {nil, "failed", "review_mismatch", `{"money_moved": false}`, ledger.Success, 1, []string{doubtful}},
		"paid, after unknown":       {faults(farmsim.UnknownPaid), "succeeded", "", moved, ledger.Success, 1, nil},
		"unmoved, after unknown":    {faults(farmsim.UnknownUnpaid), "failed", "enqueue_failed", `{}`, ledger.Success, 2, nil},
		"paid, after it had failed": {slices.Repeat(faults(farmsim.ReviewMismatch), 3), "succeeded", "", moved, ledger.Failed, 3, []string{paidAfterAll}},
		"paid, after a new attempt": {faults(farmsim.ReviewMismatch), "succeeded", "", moved, ledger.Success, 2, []string{paidTwice}},
	} {
		t.Run(name, func(t *testing.T) {
			r := payoutStart(t, "backoff: 10ms", "max_compensations: 2")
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
