package payout_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"bursar/domain/fault"
	"bursar/domain/payout"
	"bursar/domain/ref"
)

func TestHowAnAttemptMayEndUnpaid(t *testing.T) {
	start := time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC)
	missing := func(span time.Duration) payout.Attempt {
		return payout.Attempt{Standing: payout.Open, OpenSends: 1, Stopped: true, MissingSince: start, MissingAt: start.Add(span)}
	}
	for name, c := range map[string]struct {
		attempt      payout.Attempt
		cancel, stop bool
		ruling       string
	}{
		"every send refused":   {payout.Attempt{Standing: payout.Open}, true, false, "payout_not_unknown"},
		"a send unanswered":    {payout.Attempt{Standing: payout.Open, OpenSends: 1}, false, true, "payout_sending"},
		"stopped":              {payout.Attempt{Standing: payout.Open, OpenSends: 1, Stopped: true}, false, false, "payout_too_soon"},
		"missing under a day":  {missing(23 * time.Hour), false, false, "payout_too_soon"},
		"missing for a day":    {missing(24 * time.Hour), false, false, ""},
		"queued or running":    {payout.Attempt{Standing: payout.Working, Stopped: true}, false, false, "payout_running"},
		"ended, outcome vague": {payout.Attempt{Standing: payout.Unclear}, false, false, ""},
		"paid":                 {payout.Attempt{Standing: payout.Paid}, false, false, "payout_not_unknown"},
		"proven unmoved":       {payout.Attempt{Standing: payout.Void, OpenSends: 1}, true, false, "payout_not_unknown"},
	} {
		assert.Equal(t, c.cancel, c.attempt.CheckCancel() == nil, "cancel: %s", name)
		assert.Equal(t, c.stop, c.attempt.CheckStop() == nil, "stop: %s", name)
		assert.Equal(t, c.ruling, fault.Code(c.attempt.CheckRuling()), "ruling: %s", name)
	}
}

func TestKeysAreOnesThatFarmTakes(t *testing.T) {
	key := payout.AttemptKey("00112233445566778899aabbccddeeff", 2)
	assert.Equal(t, "00112233445566778899aabbccddeeff.2", key, "a stored format: a restored database must derive it again")
	assert.Regexp(t, `^[A-Za-z0-9_.:-]{1,128}$`, payout.VerificationKey(key, 3))
}

func TestWhatIsProvenOfAnAttemptStaysSo(t *testing.T) {
	var (
		running = payout.Task{State: payout.Running}
		moved   = succeeded(result{MoneyMoved: payout.Yes})
		unmoved = failed(result{}, "review_mismatch")
		vague   = failed(result{}, "wda_error")
	)
	for _, c := range []struct {
		before payout.Attempt
		task   payout.Task
		want   payout.Standing
	}{
		{unanswered, running, payout.Working}, {working, moved, payout.Paid}, {working, unmoved, payout.Void}, {working, vague, payout.Unclear},
		{unclear, moved, payout.Paid}, {unclear, unmoved, payout.Void},
		{paid, running, payout.Paid}, {paid, unmoved, payout.Paid}, {paid, vague, payout.Paid},
		{void, running, payout.Void}, {void, moved, payout.Void}, {void, vague, payout.Void},
	} {
		attempt := c.before
		attempt.Learn(payout.Gate(transfer, "CNY", c.task), c.task)
		assert.Equal(t, c.want, attempt.Standing, "%s, then %+v", c.before.Standing, c.task)
	}
}

func TestAnAttemptKeepsWhatIdentifiesItsLine(t *testing.T) {
	attempt := payout.Attempt{Standing: payout.Open, SentAt: noon, MissingSince: noon, MissingAt: noon}
	moved := payout.Verdict{Outcome: payout.Moved}

	task := succeeded(result{SlipRef: "S1", Fingerprint: "a guess", Snapshot: payout.Snapshot{PreFingerprints: []string{"old"}}})
	task.CreatedAt = noon.Add(-30 * time.Second)
	attempt.Learn(moved, task)
	assert.Equal(t, payout.Attempt{Standing: payout.Paid, SentAt: noon, Reference: "S1", PreFingerprints: []string{"old"}}, attempt)

	task = succeeded(result{LedgerVerified: true, Fingerprint: "new"})
	task.CreatedAt = noon.Add(-time.Hour) // as after a restore
	attempt.Learn(moved, task)
	assert.Equal(t, payout.Attempt{Standing: payout.Paid, SentAt: task.CreatedAt, Reference: "S1", PreFingerprints: []string{"old"}, Fingerprint: "new"}, attempt)
}

func TestAnAttemptsSealCoversWhetherTheBankMayHavePaid(t *testing.T) {
	id := ref.ID{1}
	for name, edit := range map[string]func(*payout.Attempt){
		"number":        func(a *payout.Attempt) { a.Number++ },
		"key":           func(a *payout.Attempt) { a.Key = "other" },
		"standing":      func(a *payout.Attempt) { a.Standing = payout.Void },
		"sends":         func(a *payout.Attempt) { a.OpenSends = 0 },
		"stopped":       func(a *payout.Attempt) { a.Stopped = true },
		"task":          func(a *payout.Attempt) { a.TaskID = "other" },
		"reference":     func(a *payout.Attempt) { a.Reference = "other" },
		"line":          func(a *payout.Attempt) { a.Fingerprint = "other" },
		"earlier lines": func(a *payout.Attempt) { a.PreFingerprints = []string{"other"} },
		"sent":          func(a *payout.Attempt) { a.SentAt = noon },
		"ended":         func(a *payout.Attempt) { a.EndedAt = noon },
		"missing since": func(a *payout.Attempt) { a.MissingSince = noon },
		"missing at":    func(a *payout.Attempt) { a.MissingAt = noon },
	} {
		assert.NotEqual(t, working.Sealed(id), with(working, edit).Sealed(id), name)
	}
	assert.NotEqual(t, working.Sealed(id), working.Sealed(ref.ID{2}), "payout")
}
