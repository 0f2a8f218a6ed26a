package bankfile_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/xuri/excelize/v2"
	"golang.org/x/text/encoding/traditionalchinese"

	"bursar/domain/format/bankfile"
	"bursar/domain/format/charset"
	"bursar/domain/format/table"
)

var shorthand = strings.NewReplacer("D1", "2026-12-01", "D2", "2026-12-02", "D3", "2026-12-03", "|", "\n")

func TestBalancesProveColumns(t *testing.T) {
	const proven = "12-01 100.00, 12-02 -30.00, 12-03 5.00, ?"
	runTables(t, []tableCase{
		{"one column", "明细|记账日期,进出款项,余额|D1,100,1100|D2,-30,1070|D3,5,1075", proven},
		{"no known heading", "甲,乙,丙|D1,1100,100|D2,1070,-30|D3,1075,5", proven},
		{"two columns, newest first", "甲,乙,丙,丁|D3,,5,1075|D2,30,,1070|D1,,100,1100", proven},
		{"zeros on the unused side", "日期,收入,花销,余额|D1,100,0,1100|D2,0,30,1070|D3,5,0,1075", proven},
		{"marks, and columns left over", "甲,乙,丙,丁,戊,己|1,D1,贷,100,1100,1|2,D2,借,30,1070,1|3,D3,贷,5,1075,1", proven + ", ?"},
		{"two columns fit", "日期,甲,乙,余额|D1,9,100,1100|D2,-30,-30,1070|D3,5,5,1075", "unknown_columns"},
		{"a break", "日期,甲,余额|D1,100,1100|D2,-30,1070|D3,5,1076", "unknown_columns"},
		{"too few lines", "日期,甲,余额|D1,100,1100|D2,-30,1070", "unknown_columns"},
		{"a running total", "日期,甲,乙|D1,100,100|D2,30,130|D3,5,135", "unknown_columns"},
		{"two dates", "甲,乙,丙,余额|D1,D2,100,1100|D2,D2,-30,1070|D3,D3,5,1075", "unknown_columns"},
		{"the first line in a column of its own", "日期,甲,乙,余额|D1,100,0,1100|D2,0,-30,1070|D3,0,5,1075", "unknown_columns"},
	})
	candidates := bankfile.Candidates([]byte(shorthand.Replace("甲,乙,丙|D1,1100,100|D2,1070,-30|D3,1075,5")), table.Options{})
	require.Len(t, candidates, 1)
	assert.Equal(t, []bankfile.Field{bankfile.Day, bankfile.Balance, bankfile.Amount}, candidates[0].Mapping.Columns)
}

func TestStatedUnit(t *testing.T) {
	runTables(t, []tableCase{
		{"in the title", "单位：万元|日期,金额|D1,-2.5", "other_unit"},
		{"in the next cell", "金额单位：,人民币千元|日期,金额|D1,-2.5", "other_unit"},
		{"in a heading", "日期,金额（万元）|D1,-2.5", "other_unit"},
		{"under the table", "Date,Amount|D1,-2.5|Amounts in thousands", "other_unit"},
		{"yuan", "单位：元|日期,金额|D1,-2.5", "12-01 -2.50"},
		{"a work unit", "单位：万山监狱|日期,金额|D1,-2.5", "12-01 -2.50"},
		{"in a memo", "日期,金额,摘要|D1,-2.5,单位：万元", "12-01 -2.50"},
	})
}

// workbook merges each range such as "A2:A3", and hides each column such as "B" and each row such as "3".
func workbook(t *testing.T, rows, layout string) string {
	const name = "Sheet1"
	book := excelize.NewFile()
	defer book.Close()
	for at, row := range strings.Split(shorthand.Replace(rows), "\n") {
		require.NoError(t, book.SetSheetRow(name, fmt.Sprint("A", at+1), new(strings.Split(row, ","))))
	}
	for part := range strings.FieldsSeq(layout) {
		if from, to, merged := strings.Cut(part, ":"); merged {
			require.NoError(t, book.MergeCell(name, from, to))
		} else if part >= "A" {
			require.NoError(t, book.SetColVisible(name, part, false))
		} else {
			require.NoError(t, book.SetRowVisible(name, int(part[0]-'0'), false))
		}
	}
	file, err := book.WriteToBuffer()
	require.NoError(t, err)
	return file.String()
}

func TestMergedAndHiddenCells(t *testing.T) {
	for name, c := range map[string][3]string{
		"a date":                        {"日期,收入,支出|D1,100,|,130,", "A2:A3", "12-01 100.00, 12-01 130.00"},
		"an amount":                     {"日期,收入,摘要|D1,100,a|,,b|D2,5,c", "A2:A3 B2:B3", "12-01 100.00, 12-02 5.00"},
		"an amount over two dates":      {"日期,收入|D1,100|D2,", "B2:B3", "blank_cell"},
		"a balance":                     {"日期,金额,余额|D1,-5,95|D2,10,125|,20,", "A3:A4 C3:C4", "12-01 -5.00, 12-02 10.00, 12-02 20.00"},
		"a balance, newest first":       {"日期,金额,余额|D2,20,125|,10,|D1,-5,95", "A2:A3 C2:C3", "12-01 -5.00, 12-02 10.00, 12-02 20.00"},
		"a title and a total":           {"期初余额：10|日期,摘要,收入|D1,a,5|,b,7|合计,,12", "A1:C1 A3:A4 A5:B5", "12-01 5.00, 12-01 7.00"},
		"a wrong total":                 {"日期,摘要,收入|D1,a,5|合计,,12", "A3:B3", "12-01 5.00, !"},
		"a total beside the date":       {"日期,摘要,收入|D1,a,5|,b,7|,合计,12", "A2:A4", "12-01 5.00, 12-01 7.00"},
		"a header":                      {"日期,发生额,,余额|,借方,贷方,|D1,5,,95", "A1:A2 B1:C1 D1:D2", "12-01 -5.00"},
		"a date, with unknown headings": {"甲,乙,丙|D1,100,1100|,-30,1070|D3,5,1075", "A2:A3", "12-01 100.00, 12-01 -30.00, 12-03 5.00, ?"},
		"a hidden row":                  {"日期,收入|D1,5|D2,7", "3", "12-01 5.00, 12-02 7.00"},
		"a hidden twin":                 {"日期,金额,金额|D1,-9,-5", "B", "12-01 -5.00"},
		"a hidden side":                 {"日期,收入,支出|D1,5,|D2,,7", "C", "12-01 5.00, 12-02 -7.00"},
		"only the hidden one is known":  {"日期,金额,甲|D1,-9,-5", "B", "unknown_columns"},
	} {
		assert.Equal(t, c[2], outcome(workbook(t, c[0], c[1]), bankfile.Options{}), name)
	}
}

func TestStatedEncoding(t *testing.T) {
	text, err := traditionalchinese.Big5.NewEncoder().String("Date,Amount,Counterparty\n2026-12-01,-5,陳一")
	require.NoError(t, err)
	file, err := bankfile.Statements([]byte(text), bankfile.Options{Options: table.Options{Encoding: charset.Big5}})
	require.NoError(t, err)
	assert.Equal(t, charset.Big5, file.Encoding)
	assert.Equal(t, "陳一", file.Statements[0].Lines[0].Name)
}
