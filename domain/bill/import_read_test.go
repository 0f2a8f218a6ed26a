package bill_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/simplifiedchinese"

	"bursar/domain/bill"
	"bursar/domain/fault"
	"bursar/domain/format/table"
)

const (
	header = "票据包号,票据区间,票面金额,签发日,到期日,能否转让,出票人,收款人,承兑人,票据状态,流通标志\n"
	first  = "599920000002220300107000000055,201-50200,500.00,2030-01-07,2030-07-07,可再转让,示例纺织厂,示例工坊,示例银行,已收票,可流通\n"
	second = "699920000002220300108000000060,--,70.00,2030/1/8,20300408,不得转让,示例农场,示例工坊,示例农场,CS03,\n"
)

func read(text string) ([]bill.ImportRow, error) {
	return bill.ReadImport([]byte(text), table.Options{})
}

func TestReadsAsPortalsSave(t *testing.T) {
	want, err := read(header + first + second)
	require.NoError(t, err)
	require.Len(t, want, 2)
	assert.Equal(t, bill.Range{Start: 201, End: 50200}, want[0].Range)
	assert.Equal(t, bill.Fresh(bill.Received, bill.Negotiable), want[0].State)
	assert.True(t, want[0].Face.Splittable)
	assert.Equal(t, bill.Range{Start: 1, End: 7000}, want[1].Range)
	assert.Equal(t, bill.NotTransferable, want[1].State.Circulation)
	assert.Equal(t, bill.Commercial, want[1].Face.Type)
	assert.False(t, want[1].Face.Splittable)

	gbk, err := simplifiedchinese.GBK.NewEncoder().String(header + first + second)
	require.NoError(t, err)
	for name, text := range map[string]string{
		"GBK":          gbk,
		"BOM and CRLF": "\ufeff" + strings.ReplaceAll(header+first+second, "\n", "\r\n"),
		"padded range": header + strings.Replace(first, "201-50200", `"000000000201, 000000050200"`, 1) + second,
		"text marks":   header + "'" + first + "\t" + second,
		"a total":      header + first + second + "合计,,570.00,,,,,,,,\n",
	} {
		got, err := read(text)
		require.NoError(t, err, name)
		assert.Equal(t, want, got, name)
	}
}

func TestRefusesWithThePlaceAndTheCause(t *testing.T) {
	changed := func(from, to string) string { return header + strings.Replace(first, from, to, 1) }
	for _, c := range []struct{ text, code, says string }{
		{changed("500.00", "500.01"), "range_mismatch", "is worth 500.00, but the amount is 500.01"},
		{changed("599920000002220300107000000055", "5.3E+29"), "rounded_number", "spreadsheet"},
		{changed("599920000002220300107000000055", "5999"), "invalid_bill_number", "30 digits"},
		{changed("201-50200", "50200-201"), "invalid_range", "run upwards"},
		{changed("2030-07-07", "2030-07-08"), "invalid_bill", "must mature by 2030-07-07"},
		{changed("可再转让", "也许"), "invalid_bill", "也许"},
		{changed("示例银行", ""), "required", "承兑人"},
		{changed("201-50200", "50200-100199") + first, "range_overlaps", "(Row 3)"},
		{header + strings.NewReplacer("201-50200", "50201-100200", "示例银行", "示例通商银行").Replace(first) + first, "face_differs", "Acceptor"},
	} {
		_, err := read(c.text)
		assert.Equal(t, c.code, fault.Code(err), c.text)
		assert.ErrorContains(t, err, "Row 2")
		assert.ErrorContains(t, err, c.says)
	}
}

func FuzzRead(f *testing.F) {
	f.Add(header + first + second)
	f.Fuzz(func(t *testing.T, text string) {
		rows, err := read(text)
		if err != nil {
			require.NotEmpty(t, fault.Code(err), "every failure is a refusal")
			return
		}
		for _, row := range rows {
			require.Positive(t, row.Range.Amount())
			require.NoError(t, row.Face.Check())
		}
	})
}
