package payout_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"pgregory.net/rapid"

	"bursar/domain/payout"
)

func TestGate(t *testing.T) {
	const yes, no = payout.Yes, payout.No
	for name, c := range map[string]struct {
		task   payout.Task
		want   payout.Outcome
		verify bool
		pause  payout.Pause
		doubt  string
	}{
		"queued":              {task: payout.Task{State: payout.Queued}, want: payout.Unfinished},
		"running, with error": {task: payout.Task{State: payout.Running, Errors: []string{"review_mismatch"}}, want: payout.Unfinished},
		"paid":                {task: succeeded(result{MoneyMoved: yes}), want: payout.Moved},
		"paid, echo spelt otherwise": {
			task: succeeded(result{MoneyMoved: yes, Amount: "50.170", Currency: "cny", ToAccount: "620-000000-1", ToBank: "ktb"}), want: payout.Moved,
		},
		"paid, deferred":         {task: succeeded(result{MoneyMoved: yes, Deferred: true}), want: payout.Moved, verify: true},
		"paid, but failed":       {task: failed(result{MoneyMoved: yes}, "slip_account_mismatch"), want: payout.Moved, doubt: "slip_account_mismatch"},
		"paid beats a safe code": {task: failed(result{MoneyMoved: yes}, "review_mismatch"), want: payout.Moved, doubt: "review_mismatch"},
		"paid, but flagged":      {task: succeeded(result{MoneyMoved: yes, NeedsReconciliation: true}), want: payout.Moved, doubt: "reconciliation"},
		"paid, garbled":          {task: garbled(succeeded(result{MoneyMoved: yes})), want: payout.Moved, doubt: "clean"},
		"paid another amount":    {task: succeeded(result{MoneyMoved: yes, Amount: "51.17"}), want: payout.Moved, doubt: "51.17"},
		"slip of another amount": {task: succeeded(result{MoneyMoved: yes, Amount: "50.17", SlipAmount: "5.17"}), want: payout.Moved, doubt: "5.17 paid"},
		"paid another currency":  {task: succeeded(result{MoneyMoved: yes, Amount: "50.17", Currency: "THB"}), want: payout.Moved, doubt: "in THB"},
		"paid another payee":     {task: succeeded(result{MoneyMoved: yes, ToAccount: "999"}), want: payout.Moved, doubt: "999"},
		"paid at another bank":   {task: succeeded(result{MoneyMoved: yes, ToBank: "BBL"}), want: payout.Moved, doubt: "BBL"},
		"paid from elsewhere":    {task: succeeded(result{MoneyMoved: yes, Account: "777"}), want: payout.Moved, doubt: "777"},
		"flagged":                {task: failed(result{NeedsReconciliation: true}), want: payout.Unknown, doubt: "reconciliation"},
		"flag beats a safe code": {task: failed(result{MoneyMoved: no, NeedsReconciliation: true}, "review_mismatch"), want: payout.Unknown, doubt: "reconciliation"},
		"flag beats deferred":    {task: failed(result{NeedsReconciliation: true, Deferred: true}), want: payout.Unknown, doubt: "reconciliation"},
		"interrupted":            {task: failed(result{}, "interrupted_needs_reconciliation"), want: payout.Unknown, doubt: "reconciliation"},
		"interrupted otherwise":  {task: failed(result{}, "device_locked", "interrupted_by_restart"), want: payout.Unknown, doubt: "reconciliation"},
		"deferred":               {task: succeeded(result{Deferred: true}), want: payout.Unverified, verify: true},
		"deferred beats a code":  {task: failed(result{Deferred: true}, "review_mismatch"), want: payout.Unverified, verify: true},
		"fields missing":         {task: failed(result{}, "review_fields_missing"), want: payout.Unmoved},
		"review mismatch":        {task: failed(result{MoneyMoved: no}, "review_mismatch"), want: payout.Unmoved},
		"enqueue failed":         {task: failed(result{}, "enqueue_failed"), want: payout.Unmoved},
		"no PIN":                 {task: failed(result{}, "pin_not_configured"), want: payout.Unmoved, pause: payout.PINMissing},
		"locked":                 {task: failed(result{}, "device_locked"), want: payout.Unmoved, pause: payout.DeviceLocked},
		"safe code and another":  {task: failed(result{}, "review_mismatch", "wda_error"), want: payout.Unknown, doubt: "wda_error"},
		"safe code and a slip":   {task: failed(result{HasSlip: true}, "review_mismatch"), want: payout.Unknown, doubt: "review_mismatch"},
		"safe code, garbled":     {task: garbled(failed(result{}, "review_mismatch")), want: payout.Unknown, doubt: "review_mismatch"},
		"false alone":            {task: failed(result{MoneyMoved: no}, "wda_error"), want: payout.Unknown, doubt: "wda_error"},
		"failed for no reason":   {task: failed(result{}), want: payout.Unknown, doubt: "without saying"},
		"succeeded with no flag": {task: succeeded(result{}), want: payout.Unknown, doubt: "without saying"},
		"unknown state":          {task: payout.Task{State: "cancelled", Errors: []string{"enqueue_failed"}}, want: payout.Unknown, doubt: "cancelled"},
		"not a transfer":         {task: payout.Task{Type: payout.Pull, State: payout.Failed, Errors: []string{"device_locked"}}, want: payout.Unknown, doubt: "not a transfer"},
	} {
		t.Run(name, func(t *testing.T) {
			got := payout.Gate(transfer, "CNY", c.task)
			assert.Equal(t, c.want, got.Outcome)
			assert.Equal(t, c.verify, got.Verify)
			assert.Equal(t, c.pause, got.Pause)
			assert.Equal(t, c.doubt == "", got.Doubt.IsZero(), got.Doubt.String())
			assert.Contains(t, got.Doubt.String(), c.doubt)
		})
	}
}

func TestNoSignOfPaymentEverAllowsANewKey(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		task := failed(result{}, "review_mismatch")
		signs := []func(){
			func() { task.Transfer.MoneyMoved = payout.Yes },
			func() { task.Transfer.NeedsReconciliation = true },
			func() { task.Transfer.Deferred = true },
			func() { task.Transfer.LedgerVerified = true },
			func() { task.Transfer.HasSlip = true },
			func() { task.Transfer.Fingerprint = "fp" },
			func() { task.Garbled = true },
			func() { task.State = payout.Running },
			func() { task.State = payout.Succeeded },
			func() { task.Errors = append(task.Errors, "interrupted_"+rapid.String().Draw(t, "cause")) },
		}
		for _, sign := range rapid.SliceOfN(rapid.IntRange(0, len(signs)-1), 1, 4).Draw(t, "signs") {
			signs[sign]()
		}
		assert.NotEqual(t, payout.Unmoved, payout.Gate(transfer, "CNY", task).Outcome)
	})
}

func TestVerification(t *testing.T) {
	sent := time.Date(2026, 8, 12, 3, 0, 0, 0, time.UTC)
	seen := payout.Snapshot{NotBefore: "2026-08-12T10:00:00.5+07:00", PreFingerprints: []string{"a"}, SnapshotLimit: 20}
	assert.Equal(t, &seen, payout.Verification(transfer, result{Snapshot: seen}, sent).Snapshot)
	assert.Equal(t,
		&payout.Snapshot{NotBefore: "2026-08-12T03:00:00Z", PreFingerprints: []string{}, Degraded: true, SnapshotLimit: 15},
		payout.Verification(transfer, result{}, sent).Snapshot, "a missing snapshot is owned up to")

	assert.True(t, payout.Confirms(transfer, "CNY", succeeded(result{LedgerVerified: true})))
	for _, task := range []payout.Task{
		succeeded(result{}),
		succeeded(result{LedgerVerified: true, Partial: true}),
		succeeded(result{LedgerVerified: true, Snapshot: payout.Snapshot{Degraded: true}}),
		succeeded(result{LedgerVerified: true, Amount: "1.00"}),
		failed(result{LedgerVerified: true}, "ambiguous_match"),
	} {
		assert.False(t, payout.Confirms(transfer, "CNY", task), "%+v", task)
	}
}
