package payout_test

import (
	"encoding/json"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bursar/domain/fault"
	"bursar/domain/payout"
)

func field(err error) string {
	if refusal, ok := fault.As(err); ok {
		return refusal.Field
	}
	return ""
}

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

func TestWaitsDoubleUpToALimit(t *testing.T) {
	settings := payout.Settings{Backoff: 250 * time.Millisecond}
	for tries, want := range map[int]int64{0: 250, 1: 250, 2: 500, 3: 1000, 6: 8000, 10_000: 8000} {
		assert.Equal(t, want, settings.Wait(tries).Milliseconds())
	}
	assert.Equal(t, 2*time.Second, settings.ProbeWait(50))
}

func TestFarmsCapIsRefusedNotSplit(t *testing.T) {
	require.NoError(t, payout.ByFarm.CheckAmount(payout.FarmCap))
	assert.Equal(t, "over_limit", fault.Code(payout.ByFarm.CheckAmount(payout.FarmCap+1)))
	assert.NoError(t, payout.ByFile.CheckAmount(payout.FarmCap+1))
}

func TestParsePayee(t *testing.T) {
	payee, err := payout.ParsePayee(" ktb ", "６２００ 0000-0001", " 王五 ")
	require.NoError(t, err)
	assert.Equal(t, payout.Payee{Bank: "KTB", Account: "620000000001", Name: "王五"}, payee)
	for _, c := range [][4]string{
		{"", "62000001", "王五", "to_bank"},
		{"KTB", "6.2E+15", "王五", "to_account"},
		{"KTB", "NONE", "王五", "to_account"},
		{"KTB", "62000001", "王\u202e五", "to_name"},
		{"KTB", "62000001", "王\n五", "to_name"},
	} {
		_, err := payout.ParsePayee(c[0], c[1], c[2])
		assert.Equal(t, c[3], field(err), c)
	}
}

func TestAGapIsChasedThenHandedOver(t *testing.T) {
	daily := payout.Order{Type: payout.Pull, Bank: payout.PagingBank}
	full := payout.PullResult{Lines: make([]payout.Line, payout.WindowLines), Stop: "limit"}

	next, gap := payout.AfterPull(daily, full, true, 0)
	assert.True(t, next == nil && !gap, "lines that meet known ones leave no gap")

	recovery, _ := payout.AfterPull(daily, payout.PullResult{Stop: "no_advance"}, false, 0)
	require.True(t, recovery.Recovery, "a daily pull cannot know that it saw everything")
	next, gap = payout.AfterPull(*recovery, payout.PullResult{Stop: "no_advance"}, false, 0)
	assert.True(t, next == nil && !gap, "a recovery that ran out of lines saw them all")

	paged, _ := payout.AfterPull(*recovery, full, false, 0)
	require.NotNil(t, paged.Paging)
	full.NextPage = json.RawMessage(`{"page":2}`)
	next, _ = payout.AfterPull(*paged, full, false, 1)
	assert.Equal(t, full.NextPage, next.Paging.Cursor)
	_, gap = payout.AfterPull(*paged, full, false, payout.MaxPages)
	assert.True(t, gap)

	recovery.Bank = "SCB"
	_, gap = payout.AfterPull(*recovery, full, false, 0)
	assert.True(t, gap, "other banks have no paging")
}

func TestAnUnknownReasonToStopIsNotTheEndOfTheLines(t *testing.T) {
	recovery := payout.Order{Type: payout.Pull, Bank: "SCB", Recovery: true}
	for stop, want := range map[string]bool{"no_advance": false, "app_crashed": true} {
		_, gap := payout.AfterPull(recovery, payout.PullResult{Stop: stop}, false, 0)
		assert.Equal(t, want, gap, stop)
	}
}
