package prisoner_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bursar/domain/calendar"
	"bursar/domain/fault"
	"bursar/domain/ledger"
	"bursar/domain/prisoner"
	"bursar/domain/ref"
)

func TestWhereASheetsCashIs(t *testing.T) {
	for want, sheet := range map[prisoner.CashState]prisoner.CashSheet{
		prisoner.CashEmpty:    {BankedOn: today},
		prisoner.CashInDrawer: {Total: 100, InTransit: 100},
		prisoner.CashBanked:   {Total: 100, InTransit: 1, BankedOn: today},
		prisoner.CashShown:    {Total: 100},
		prisoner.CashLost:     {Total: 100, Lost: 1, BankedOn: today},
	} {
		assert.Equal(t, want, sheet.State())
	}
}

func TestASheetIsBankedOnceAndToTheFen(t *testing.T) {
	sheet := prisoner.CashSheet{Day: today - 2, Total: 500}
	for banking, want := range map[prisoner.Banking]string{
		{Day: today - 2, Counted: 500, Slip: "S1"}: "",
		{Day: today, Counted: 500, Slip: "S1"}:     "",
		{Day: today, Counted: 499, Slip: "S1"}:     "wrong_total on counted",
		{Day: today, Counted: 501, Slip: "S1"}:     "wrong_total on counted",
		{Day: today - 3, Counted: 500, Slip: "S1"}: "invalid_day on day",
		{Day: today + 1, Counted: 500, Slip: "S1"}: "invalid_day on day",
		{Day: today, Counted: 500}:                 "required on slip",
	} {
		assert.Equal(t, want, refusal(sheet.CheckBanking(banking, today)), banking)
	}
	sheet.BankedOn = today
	assert.Equal(t, "already_banked", refusal(sheet.CheckBanking(prisoner.Banking{Day: today, Counted: 500, Slip: "S2"}, today)))
}

func TestOnlyCashInTheDrawerIsHandedBack(t *testing.T) {
	var receipt prisoner.CashReceipt
	receipt.State, receipt.Uncleared = ledger.Success, 100
	require.NoError(t, receipt.CheckVoiding(prisoner.CashSheet{}))
	assert.Equal(t, "already_banked", refusal(receipt.CheckVoiding(prisoner.CashSheet{BankedOn: today})))
	receipt.Uncleared = 0
	assert.Equal(t, "already_banked", refusal(receipt.CheckVoiding(prisoner.CashSheet{})), "the statement shows it")
}

func TestAReceiptsNumberIsReadAsPrintedOrBare(t *testing.T) {
	assert.Equal(t, "C00000042", prisoner.ReceiptNumber(42))
	for _, text := range []string{"C00000042", "c42", "42"} {
		no, err := prisoner.ParseReceiptNumber(text)
		require.NoError(t, err)
		assert.EqualValues(t, 42, no)
	}
	for _, text := range []string{"", "C", "-1", "D42", "99999999999"} {
		_, err := prisoner.ParseReceiptNumber(text)
		assert.Equal(t, "invalid_receipt_number", fault.Code(err), text)
	}
}

func TestALostReceiptIsEnteredAgainOnce(t *testing.T) {
	n := prisoner.ReceiptNumbering{Last: 13, Lost: []prisoner.LostReceipt{{No: 11}, {No: 12, Receipt: ref.ID{1}}, {No: 13, VoidedBy: "clerk"}}}
	assert.Equal(t, 1, n.Open())
	for no, waits := range map[int64]bool{10: false, 11: true, 12: false, 14: false} {
		assert.Equal(t, waits, n.CheckLost(no) == nil, no)
	}
	for no, fits := range map[int64]bool{12: false, 13: true, 1013: true, 1014: false} {
		assert.Equal(t, fits, n.CheckLastOnPaper(no) == nil, no)
	}
}

func TestALostReceiptIsNoOlderThanTheOneBeforeIt(t *testing.T) {
	kept := prisoner.ReceiptNumbering{Kept: 10, KeptAt: (today - 5).Start(time.UTC)}
	for name, c := range map[string]struct {
		numbering prisoner.ReceiptNumbering
		no        int64
		earliest  calendar.Day
	}{
		"after a kept one":   {kept, 11, today - 6},
		"of an earlier loss": {kept, 9, today - 366},
		"with none kept":     {prisoner.ReceiptNumbering{}, 1, today - 366},
	} {
		for day, fits := range map[calendar.Day]bool{c.earliest - 1: false, c.earliest: true, today: true, today + 1: false} {
			assert.Equal(t, fits, c.numbering.CheckLostDay(c.no, day, today, time.UTC) == nil, "%s, on %s", name, day)
		}
	}
}
