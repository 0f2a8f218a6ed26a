package payout_test

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bursar/domain/fault"
	"bursar/domain/format/export"
	"bursar/domain/payout"
	"bursar/domain/phrase"
	"bursar/domain/seal"
)

func TestFarmsCapIsRefusedNotSplit(t *testing.T) {
	require.NoError(t, payout.ByFarm.CheckAmount(payout.FarmCap))
	assert.Equal(t, "over_limit", fault.Code(payout.ByFarm.CheckAmount(payout.FarmCap+1)))
	assert.NoError(t, payout.ByFile.CheckAmount(payout.FarmCap+1))
}

func TestAFileGetsAWeekendAndFarmTenMinutes(t *testing.T) {
	assert.Equal(t, 72*time.Hour, payout.DefaultSettings(payout.ByFile).Timeout)
	assert.Equal(t, 10*time.Minute, payout.DefaultSettings(payout.ByFarm).Timeout)
	assert.Equal(t, 50*time.Millisecond, payout.DefaultSettings(payout.ByFarm).CallGap())
}

func TestALayoutFromWhichNoBankCouldPayIsRefused(t *testing.T) {
	usual := payout.Settings{}.FileLayout()
	require.NoError(t, usual.Check())
	for want, edit := range map[string]func(*payout.Layout){
		"at most 40":            func(l *payout.Layout) { l.Columns = append(l.Columns, make([]payout.Column, 34)...) },
		"to_account and amount": func(l *payout.Layout) { l.Columns = []payout.Column{{Field: payout.FieldToAccount}} },
		"not both": func(l *payout.Layout) {
			l.Columns = append(l.Columns, payout.Column{Field: payout.FieldMemo, Text: "示例"})
		},
		"Only a CSV": func(l *payout.Layout) { l.Format, l.GB18030 = export.XLSX, true },
	} {
		assert.ErrorContains(t, with(usual, edit).Check(), want)
	}
}

func TestACallbackAddressIsOneChannelsOfOneSite(t *testing.T) {
	keys := seal.Generate()
	secret := payout.CallbackSecret(keys, "farm")
	assert.Equal(t, "/callbacks/farm/farm/"+secret, payout.CallbackPath(keys, "farm"))
	assert.NotEqual(t, secret, payout.CallbackSecret(keys, "other"))
	assert.NotEqual(t, secret, payout.CallbackSecret(seal.Generate(), "farm"))
}

func TestTextFromFarmIsMadeFitToStore(t *testing.T) {
	assert.Equal(t, "a\uFFFDb", payout.Storable("a\x00b", 3))
	assert.Equal(t, "张\uFFFD…", payout.Storable("张三", 4), "cut within a character")
}

func TestATaskIDCannotLeaveThePathOfALookUp(t *testing.T) {
	assert.True(t, payout.IsTaskID("tsk_01.a-b"))
	for _, id := range []string{"", "..", "a/b", `a\b`, "a b", "任务", strings.Repeat("a", 201)} {
		assert.False(t, payout.IsTaskID(id), id)
	}
}

func requireOwnLabels[T interface{ Label() phrase.Text }](t *testing.T, values ...T) {
	t.Helper()
	seen := map[phrase.Text]bool{"": true}
	for _, value := range values {
		require.False(t, seen[value.Label()], "%v", value)
		seen[value.Label()] = true
	}
}

func TestEveryValueHasALabelOfItsOwn(t *testing.T) {
	requireOwnLabels(t, payout.ByFarm, payout.ByFile)
	requireOwnLabels(t, payout.Open, payout.Working, payout.Unclear, payout.Paid, payout.Void)
	requireOwnLabels(t, payout.DeviceLocked, payout.PINMissing, payout.DeviceUnknown, payout.KeyRefused)
	requireOwnLabels(t, payout.Accepted, payout.Unanswered, payout.Rejected, payout.Barred, payout.CallbackRefused, payout.CallbackDoubted, payout.KeyConflict, payout.NotFound)
	requireOwnLabels(t, payout.ResultChangesNothing, payout.ResultKnown, payout.ResultSettles, payout.ResultReleases, payout.ResultDoubts, payout.ResultContradicts)
}

func TestOnlyFarmNeedsABankCode(t *testing.T) {
	for bank, isCode := range map[string]bool{"KTB": true, "102100099996": true, "工商银行 北京分行": false, "工商银行": false, "BANK OF EXAMPLE": false} {
		assert.Equal(t, isCode, payout.ByFarm.CheckPayee(payout.Payee{Bank: bank}) == nil, bank)
		assert.NoError(t, payout.ByFile.CheckPayee(payout.Payee{Bank: bank}))
	}
}

func TestOnlyAStatedCurrencyCanDiffer(t *testing.T) {
	for stated, want := range map[string]bool{"": false, "cny": false, "THB": true} {
		assert.Equal(t, want, payout.OtherCurrency(stated, "CNY"), stated)
	}
}
