package table_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bursar/domain/fault"
	"bursar/domain/format/sheet/sheettest"
	"bursar/domain/format/table"
)

var schema = table.Schema{
	{Key: "value", Names: []string{"金额", "Value"}, Required: true},
	{Key: "name", Names: []string{"姓名", "Name"}},
}

// column reads values, given with | between them, and returns them in the same
// way, or the code of the first refusal.
func column(t testing.TB, values string, options table.Options, read func(table.Row) (string, error)) string {
	rows := [][]string{{"Name", "Value"}}
	for value := range strings.SplitSeq(values, "|") {
		rows = append(rows, []string{"x", value})
	}
	return readAll(t, sheettest.CSV(rows), options, read)
}

func readAll(t testing.TB, file []byte, options table.Options, read func(table.Row) (string, error)) string {
	list, err := table.Read(file, schema, options)
	if err != nil {
		return fault.Code(err)
	}
	var results []string
	for _, row := range list.Rows {
		result, err := read(row)
		if err != nil {
			require.Regexp(t, `^Row \d+`, err.Error())
			return fault.Code(err)
		}
		results = append(results, result)
	}
	return strings.Join(results, "|")
}

func amount(row table.Row) (string, error) {
	value, err := row.Amount("value")
	return value.String(), err
}

func moment(row table.Row) (string, error) {
	day, clock, err := row.Moment("value")
	if clock.Precision != 0 {
		return day.String() + " " + clock.SinceMidnight.String(), err
	}
	return day.String(), err
}

func id(row table.Row) (string, error) { return row.ID("value") }

func TestAmounts(t *testing.T) {
	for values, want := range map[string]string{
		"¥1,020.00|￥５０．５|1020元|CNY 7|฿๑๒.๕๐":      "1020.00|50.50|1020.00|7.00|12.50",
		"(8.00)|8.00-|−8|-¥8|¥-8|8.00 DR|+8|8 Cr": "-8.00|-8.00|-8.00|-8.00|-8.00|-8.00|8.00|8.00",
		"1.020,50|1.200|1 234,5|,5":               "1020.50|1200.00|1234.50|0.50",
		"1'234.50|1,23,456.00|.5|5.|1.500":        "1234.50|123456.00|0.50|5.00|1.50",
		"1,020|15":                                "1020.00|15.00",
		"2.0E+02|1.2345678E7|'12.00":              "200.00|12345678.00|12.00",
		"1.200":                                   "ambiguous_amount",
		"1.005|2.50":                              "invalid_amount",
		"1.50|2.50|1,50":                          "invalid_amount",
		"-":                                       "blank_cell",
	} {
		assert.Equal(t, want, column(t, values, table.Options{}, amount), values)
	}
	for _, bad := range strings.Split("abc|NaN|#REF!|about 5|1,2,3|12,34.00|--5|(5|1.23E+08|5%|1万|1 2|100000000000.00|1e99|5 USD EUR", "|") {
		assert.Equal(t, "invalid_amount", column(t, bad, table.Options{}, amount), bad)
	}
	assert.Equal(t, "1200.00", column(t, "1.200", table.Options{DecimalMark: table.DecimalComma}, amount))
	assert.Equal(t, "ambiguous_amount", readAll(t, []byte("Name;Value\nx;1,200"), table.Options{}, amount))
}

func TestDates(t *testing.T) {
	for _, spelling := range strings.Split("2026-12-01|2026/12/1|2026.12.01|20261201|2026年12月1日|２０２６－１２－０１|26年12月01日|2026年12月1日 星期二|"+
		"1 Dec 2026|01-DEC-26|01Dec2026|December 1st, 2026|Tue, 1 Dec. 2026|01.12.2026|01/12/2569|2569-12-01|1 ธ.ค. 69|๑ ธันวาคม พ.ศ. ๒๕๖๙|46357|244684|20261201.0|20,261,201", "|") {
		assert.Equal(t, "2026-12-01", column(t, spelling, table.Options{}, moment), spelling)
	}
	for _, spelling := range strings.Split("2026-12-01 13:30|2026-12-01T13:30:00.000+08:00|20261201 13:30:00|20261201133000|20261201 133000|"+
		"Dec 1, 2026 1:30 PM|2026/12/1 下午1:30:00|2026年12月1日13时30分|46357.5625|2026-12-01-13.30.00", "|") {
		assert.Equal(t, "2026-12-01 13h30m0s", column(t, spelling, table.Options{}, moment), spelling)
	}
	for values, want := range map[string]string{
		"01/12/2026|13/12/2026":            "2026-12-01|2026-12-13",
		"12/1/2026|12/13/2026":             "2026-12-01|2026-12-13",
		"05/05/2026":                       "2026-05-05",
		"01/12/2026|02/12/2026":            "ambiguous_date",
		"13/12/2026|14/12/2026|12/15/2026": "invalid_date",
		"2026-02-30":                       "invalid_date",
		"2026-12":                          "invalid_date",
		"2026-12-01 25:00":                 "invalid_date",
		"12":                               "invalid_date",
	} {
		assert.Equal(t, want, column(t, values, table.Options{}, moment), values)
	}
	assert.Equal(t, "2026-01-12", column(t, "01/12/2026", table.Options{DateOrder: table.MonthFirst}, moment))
	assert.Equal(t, "invalid_date", column(t, "13/12/2026", table.Options{DateOrder: table.MonthFirst}, moment))
}

func TestIdentifiers(t *testing.T) {
	assert.Equal(t, "0012|62000001|4401|12|6200000001|12E45", column(t, "'0012|6200 0001|４４０１|12.0|6,200,000,001|12E45", table.Options{}, id))
	assert.Equal(t, "rounded_number", column(t, "5.3E+29", table.Options{}, id))
}

func TestStoredNumbers(t *testing.T) {
	stored := func(properties, value string, read func(table.Row) (string, error)) string {
		return readAll(t, sheettest.RawXLSX(properties, "", `<row><c t="str"><v>Value</v></c></row><row><c><v>`+value+`</v></c></row>`), table.Options{}, read)
	}
	assert.Equal(t, "0.30", stored("", "0.30000000000001137", amount))
	assert.Equal(t, "invalid_amount", stored("", "1.005", amount))
	assert.Equal(t, "2026-12-01", stored(`<workbookPr date1904="1"/>`, "44895", moment))
	assert.Equal(t, "rounded_number", stored("", "6222021234567890", id))
	assert.Equal(t, "4401000001", stored("", "4.401000001E9", id))
}

func TestFindingTheTable(t *testing.T) {
	for file, want := range map[string]string{
		"名单\n制表：示例\n\n姓 名,金额（元）\n张三,5\n,\n李四,6\n合计,11":       "5.00|6.00",
		"金额[ Amount ],姓名\n(元),\n5,张三\n金额[ Amount ],姓名\n6,李四": "5.00|6.00",
		"金额 Amount,other\n5,x":   "5.00",
		"姓名,金额（万元）\n张三,5":        "missing_column",
		"姓名,年龄\n张三,5":            "missing_column",
		"金额,金额\n5,6":             "ambiguous_column",
		"姓名,金额\n张三,1,020.00":     "shifted_row",
		"姓名,金额,备注\n张三,1,020.00,": "shifted_row",
		"金额,Value\n,5\n,6":       "5.00|6.00",
	} {
		assert.Equal(t, want, readAll(t, []byte(file), table.Options{}, amount), file)
	}
	list := sheettest.XLSCells([][]string{{"金额"}, {"5"}})
	assert.Equal(t, "5.00", readAll(t, sheettest.RawXLS(nil, sheettest.XLSCells([][]string{{"说明"}}), list), table.Options{}, amount))
	assert.Equal(t, "ambiguous_sheet", readAll(t, sheettest.RawXLS(nil, list, list), table.Options{}, amount))
}

// What is read must read the same once it is written plainly.
func FuzzCells(f *testing.F) {
	for _, seed := range []string{"(¥1,020.00)", "1.020,5-", "2.5E+02", "1 ธ.ค. 69", "2026/12/1 下午1:30:00", "46357.5", "6,200,001.0"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		day := func(row table.Row) (string, error) {
			row.Clock("value")
			value, err := row.Day("value")
			return value.String(), err
		}
		column(t, text, table.Options{}, id)
		for _, read := range []func(table.Row) (string, error){amount, day} {
			if first := column(t, text, table.Options{}, read); strings.ContainsAny(first, "0123456789") {
				require.Equal(t, first, column(t, first, table.Options{}, read))
			}
		}
	})
}
