package bill_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bursar/domain/bill"
	"bursar/domain/calendar"
	"bursar/domain/fault"
)

func TestKnownNumbersHaveTheirCheckDigits(t *testing.T) {
	for _, number := range []bill.Number{"599910000001120261201000000019", "699910000001120261210000000021", "599910000001120261215000000037"} {
		assert.Empty(t, number.Doubt().String())
		assert.Contains(t, (number[:29] + "0").Doubt().String(), "does not fit")
	}
}

func TestAFaceThatNoBillCanHave(t *testing.T) {
	for _, c := range []struct {
		change func(*bill.Face)
		want   string
	}{
		{func(f *bill.Face) { f.Type = "" }, "invalid_bill on type"},
		{func(f *bill.Face) { f.MaturesOn = f.IssuedOn }, "invalid_bill on matures_on"},
		{func(f *bill.Face) { f.Number, f.MaturesOn = "1"+f.Number[1:], f.IssuedOn.AddMonths(12) }, ""},
		{func(f *bill.Face) { f.Number, f.MaturesOn = "1"+f.Number[1:], f.IssuedOn.AddMonths(12)+1 }, "invalid_bill on matures_on"},
		{func(f *bill.Face) { f.Payee = "" }, "required on payee"},
	} {
		assert.Equal(t, c.want, refusal(with(piece(1, 1).Face, c.change).Check()))
	}
}

func TestTwoAccountsOfABillAgree(t *testing.T) {
	face := piece(1, 1).Face
	require.NoError(t, face.Agrees(with(face, func(f *bill.Face) { f.NoTransfer, f.Drawer = true, "示例 纺织厂" })))
	for says, change := range map[string]func(*bill.Face){
		"Issued on":    func(f *bill.Face) { f.IssuedOn++ },
		"Matures on":   func(f *bill.Face) { f.MaturesOn++ },
		"Can be split": func(f *bill.Face) { f.Splittable = false },
		"Drawer":       func(f *bill.Face) { f.Drawer = "示例农场" },
		"Payee":        func(f *bill.Face) { f.Payee = "示例农场" },
	} {
		assert.ErrorContains(t, face.Agrees(with(face, change)), says)
	}
}

func TestANewBillIsIssuedOnTheDayInItsNumber(t *testing.T) {
	numbered := func(on calendar.Day) (bill.Face, error) {
		return with(piece(1, 1).Face, func(f *bill.Face) { f.Number = bill.NewNumber(f.Type, "999", on, 1) }).Dated(today)
	}
	face, err := numbered(today)
	require.NoError(t, err)
	assert.Equal(t, today, face.IssuedOn)
	for _, on := range []calendar.Day{today + 1, today - 200} {
		_, err := numbered(on)
		assert.Equal(t, "invalid_bill_number on number", refusal(err), on)
	}
}

func TestThePledgeeIsTheLastOneNotReleased(t *testing.T) {
	back := []bill.Endorsement{{Kind: bill.Endorse, To: "甲"}, {Kind: bill.Pledge, To: "乙"}, {Kind: bill.Release, To: "乙"}, {Kind: bill.Pledge, To: "丙"}, {Kind: bill.Guarantee, To: "丁"}}
	for i, want := range []string{"", "乙", "", "丙", "丙"} {
		assert.Equal(t, want, bill.Pledgee(back[:i+1]), i)
	}
}

func TestNumber(t *testing.T) {
	made := bill.NewNumber(bill.Commercial, "999100000011", today, 7)
	read, err := bill.ParseNumber(made.Spaced())
	require.NoError(t, err)
	assert.Equal(t, made, read)
	assert.Equal(t, bill.Commercial, read.Type())
	assert.True(t, read.CheckDigitFits())
	for at := 1; at < len(made); at++ {
		mistyped := []byte(made)
		mistyped[at] = '0' + (mistyped[at]-'0'+1)%10
		assert.False(t, bill.Number(mistyped).CheckDigitFits(), "digit %d", at)
	}
	_, err = bill.ParseNumber("5.3E+29")
	assert.ErrorContains(t, err, "spreadsheet")
}

func TestParseRange(t *testing.T) {
	for text, want := range map[string]bill.Range{
		"101-100100": {101, 100100}, "000000000101,000000100100": {101, 100100}, "１０１－１０１": {101, 101}, "0": {}, "--": {}, "0,0": {},
	} {
		got, err := bill.ParseRange(text)
		require.NoError(t, err, text)
		assert.Equal(t, want, got, text)
	}
	for _, text := range []string{"", "5", "0-5", "9-8", "1-1000000000000", "1-2-3", "1.5-2"} {
		_, err := bill.ParseRange(text)
		assert.Equal(t, "invalid_range", fault.Code(err), text)
	}
}

func TestTenorIsSixCalendarMonths(t *testing.T) {
	face := piece(1, 1).Face
	face.IssuedOn, face.MaturesOn = calendar.MustParse("2029-08-31"), calendar.MustParse("2030-02-28")
	require.NoError(t, face.Check())
	face.MaturesOn++
	assert.ErrorContains(t, face.Check(), "must mature by 2030-02-28")
}
