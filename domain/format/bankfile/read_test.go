package bankfile_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bursar/domain/fault"
	"bursar/domain/format/bankfile"
	"bursar/domain/format/sheet"
	"bursar/domain/format/sheet/sheettest"
	"bursar/domain/format/table"
	"bursar/domain/statement"
)

// outline lists each statement's lines, with ! for a warning that forbids an
// import and ? for one that does not.
func outline(file bankfile.File) string {
	var statements []string
	for _, s := range file.Statements {
		var parts []string
		for _, line := range s.Lines {
			parts = append(parts, strings.TrimPrefix(line.BookedOn.String(), "2026-")+" "+line.Amount.String())
		}
		for _, warning := range s.Warnings {
			parts = append(parts, map[bool]string{true: "!", false: "?"}[warning.Unbalanced])
		}
		statements = append(statements, strings.Join(parts, ", "))
	}
	return strings.Join(statements, " / ")
}

// outcome is the outline of a file, or the code of its refusal.
func outcome(text string, options bankfile.Options) string {
	file, err := bankfile.Statements([]byte(text), options)
	if err != nil {
		return fault.Code(err)
	}
	return outline(file)
}

// A case's rows have | between them, and D1 stands for 2026-12-01.
type tableCase struct{ name, rows, want string }

func runTables(t *testing.T, cases []tableCase) {
	for _, c := range cases {
		text := strings.NewReplacer("D1", "2026-12-01", "D2", "2026-12-02", "D3", "2026-12-03", "|", "\n").Replace(c.rows)
		assert.Equal(t, c.want, outcome(text, bankfile.Options{}), c.name)
	}
}

func TestHeaders(t *testing.T) {
	runTables(t, []tableCase{
		{"a row number is no serial", "序号,摘要,币别,钞汇,交易日期,交易金额,账户余额|1,消费,人民币元,钞,20251101,-8.00,92.00", "2025-11-01 -8.00"},
		{"a currency sign", `日期,收入,支出|D1,"¥1,020.00",`, "12-01 1020.00"},
		{"English", "Posting Date,Details,Paid out (£),Paid in (£)|1 Dec 2026,a,5,|2 Dec 2026,b,,7", "12-01 -5.00, 12-02 7.00"},
		{"Thai", "วันที่ทำรายการ,รายการ,เงินเข้า (บาท),เงินออก (บาท)|01/12/2026,ก,5,", "12-01 5.00"},
		{"two rows", "日期,发生额,,余额|,借方,贷方,|D1,5,,95|D2,,7,102", "12-01 -5.00, 12-02 7.00"},
		{"two languages in two rows", "记账日期,交易金额|Date,Amount|D1,-5", "12-01 -5.00"},
		{"the booked amount, not the foreign one", "日期,交易金额(支出),记账金额(收入),记账金额(支出)|D1,1,,7", "12-01 -7.00"},
		{"only money in", "到账日期,汇款人,收入金额|D1,张三,5", "12-01 5.00"},
		{"one side under an unknown name", "日期,收入,花销|D1,5,|D2,,7", "unknown_columns"},
		{"two columns of one name", "日期,金额,金额|D1,-5,-7", "ambiguous_column"},
		{"a remark makes a worse name", "Date,Amount (foreign),Amount (EUR)|D1,-6,-5", "12-01 -5.00"},
		{"no lines", "日期,收入,支出", ""},
		{"no table", "亲爱的客户|您好", "not_a_statement"},
	})
}

func TestSignsAndOrder(t *testing.T) {
	runTables(t, []tableCase{
		{"every withdrawal has a minus", "日期,收入,支出|D1,,-5|D2,,-6", "12-01 -5.00, 12-02 -6.00"},
		{"one has", "日期,收入,支出|D1,,5|D2,,6|D3,,-5", "12-01 -5.00, 12-02 -6.00, 12-03 5.00"},
		{"balances overrule the count", "日期,收入,支出,余额|D1,9,,9|D2,,-5,14", "12-01 9.00, 12-02 5.00"},
		{"the layout settles a lone minus", "记账日期,交易流水号,支出金额,收入金额|D1,A,-5,", "12-01 5.00"},
		{"a mark that repeats the sign", "Date,Dr/Cr,Amount|D1,DR,-5|D2,CR,7", "12-01 -5.00, 12-02 7.00"},
		{"marks under any name", "Date,Kind,Amount|D1,Debit,5|D2,Credit,7", "12-01 -5.00, 12-02 7.00"},
		{"marks among other kinds", "Date,Kind,Amount|D1,Withdrawal,5|D2,Fee,7|D3,Deposit,7", "unknown_direction"},
		{"an unknown mark", "日期,借贷标志,金额|D1,2,5", "unknown_direction"},
		{"signs from balances", "期初余额,10|日期,金额,余额|D1,5,5|D2,7,12", "12-01 -5.00, 12-02 7.00"},
		{"the first sign in doubt", "日期,金额,余额|D1,5,20|D2,5,15|D3,5,10", "unknown_direction"},
		{"no signs at all", "日期,金额|D1,5", "12-01 5.00, ?"},
		{"newest first within a day", "日期,金额,余额|D1,-2,7|D1,4,9|D1,5,5", "12-01 5.00, 12-01 4.00, 12-01 -2.00"},
		{"days down, their lines up", "日期,金额,余额|D2,-2,7|D2,1,8|D1,5,5|D1,4,9", "12-01 5.00, 12-01 4.00, 12-02 -2.00, 12-02 1.00"},
		{"a day in no order", "日期,金额,余额|D1,4,9|D1,5,5|D1,-2,7|D1,1,8", "12-01 5.00, 12-01 4.00, 12-01 -2.00, 12-01 1.00"},
		{"balances at the day's end only", "日期,金额,余额|D1,5,|D1,-1,4|D2,2,|D2,3,9", "12-01 5.00, 12-01 -1.00, 12-02 2.00, 12-02 3.00"},
		{"equal lines stay two", "日期,收入,对方户名|D1,200,张三|D1,200,张三", "12-01 200.00, 12-01 200.00"},
		{"a line is missing", "日期,金额,余额|D1,-5,5|D2,1,9", "12-01 -5.00, 12-02 1.00, !"},
		{"the closing balance is not reached", "期初余额：10 期末余额：9|日期,金额|D1,-5", "12-01 -5.00, !"},
		{"the opening balance is not met", "期初余额：11|日期,金额,余额|D1,-5,5", "12-01 -5.00, !"},
		{"masked balances", "日期,金额,余额|D1,-5,***|D2,-5,***", "12-01 -5.00, 12-02 -5.00, !"},
	})
}

func TestRowsAroundTheLines(t *testing.T) {
	runTables(t, []tableCase{
		{"totals that agree", "日期,收入,支出|D1,5,|D2,,7|合计,5,7|打印时间：2026-12-31 第1页", "12-01 5.00, 12-02 -7.00"},
		{"totals that do not", "日期,收入,支出|D1,5,|合计,6,", "12-01 5.00, !"},
		{"a count before a total", "รวมฝากเงิน,1,รายการ,5|日期,收入|D1,5", "12-01 5.00"},
		{"a summary under its labels", "Date,Debit,Credit|D1,,5|Opening balance,Debits,Credits,Closing bal|1,0,5,6", "12-01 5.00"},
		{"totals with no label", "日期,收入,支出|D1,5,|D2,,7|,5,7", "12-01 5.00, 12-02 -7.00"},
		{"a count that does not agree", "总笔数,2|日期,收入,支出|D1,5,", "12-01 5.00, !"},
		{"pages", "日期,摘要,收入,支出|D1,a,5,|D1,本日合计,5,|日期,摘要,收入,支出|D2,b,,7|,本页小计,,7", "12-01 5.00, 12-02 -7.00"},
		{"a payer who writes a total's word", "日期,摘要,对方户名,收入|D1,小计,张三,5|D2,Total,,6", "12-01 5.00, 12-02 6.00"},
		{"a balance row with an amount", "Date,Description,Amount,Balance|D1,Opening balance,10,10|D2,a,-5,5", "12-02 -5.00"},
		{"balances as amounts", "Date,Description,Amount|D1,Opening balance,10|D2,a,-5|D3,Closing balance,5", "12-02 -5.00"},
		{"a line under a row of labels", "日期,摘要,收入|D1,a,5|,笔数,总收入|D2,b,6", "12-01 5.00, 12-02 6.00"},
		{"a notice", "Date,Description,Amount,Balance|D1,a,-5,5|D2,New rates,,5", "12-01 -5.00"},
		{"a pending line", "Date,Amount,Status|D1,-5,Completed|D2,-6,Pending", "12-01 -5.00, ?"},
		{"a footer with a date", "日期,收入,支出|D1,5,|打印日期,D2", "12-01 5.00"},
		{"accounts in a column", "本方账号,日期,金额,余额|10001,D1,-5,5|10002,D1,-1,1|10001,D2,2,7", "12-01 -5.00, 12-02 2.00 / 12-01 -1.00"},
		{"accounts in titles", "账号：10001|日期,金额|D1,-5|账号：10002|日期,金额|D2,-6", "12-01 -5.00 / 12-02 -6.00"},
		{"another table", "日期,收入,支出|D1,5,|日期,支出,收入|D2,6,", "second_table"},
		{"a line with no date", "日期,收入,摘要|D1,5,a|,6,b|D2,7,c", "blank_cell"},
		{"a last line with no date", "日期,收入,摘要|D1,5,a|,6,b", "blank_cell"},
		{"a bare last line with no date", "日期,收入|D1,5|,6", "12-01 5.00, !"},
		{"an undated line that quotes an account", "日期,收入,摘要|D1,5,a|,6,账号：4401000001", "blank_cell"},
		{"labels with no values over the header", "打印日期,户名|日期,收入|D1,5", "12-01 5.00"},
		{"a line with no amount", "日期,收入,支出|D1,,", "blank_cell"},
		{"a line with both", "日期,收入,支出|D1,5,6", "two_amounts"},
		{"a bad balance", "日期,金额,余额|D1,-5,abc", "invalid_amount"},
		{"a bad date", "日期,金额|D1,-5|yesterday,-6", "invalid_date"},
		{"a rounded serial", "日期,金额,流水号|D1,-5,2.02612E+17", "rounded_number"},
		{"a rounded account", "日期,金额,对方账号|D1,-5,6.2E+15", "12-01 -5.00, ?"},
		{"two currencies", "日期,金额,币种|D1,-5,人民币|D2,-5,美元", "mixed_currencies"},
		{"a sign against the title", "币种：人民币|日期,金额|D1,-$5", "mixed_currencies"},
		{"day or month", "Date,Amount|01/12/2026,-5", "ambiguous_date"},
		{"the period settles it", "Period: 01/12/2026 - 31/12/2026|Date,Amount|01/12/2026,-5", "12-01 -5.00"},
		{"two-digit years", "Date,Amount|01/12/26,-5|13/12/26,-6", "12-01 -5.00, 12-13 -6.00"},
	})
}

func TestARefusalNamesRowAndColumn(t *testing.T) {
	_, err := bankfile.Statements([]byte("对账单\n\n日期,贷方发生额,借方发生额\n2026-12-01,5,\n2026-12-02,abc,"), bankfile.Options{})
	assert.EqualError(t, err, "Row 5, column “贷方发生额”: “abc” is not an amount. Write it like 1,020.50.")
}

func TestAMemoRunsOnInTheNextRow(t *testing.T) {
	file, err := bankfile.Statements([]byte("日期,收入,摘要\n2026-12-01,5,生活费\n,,4401000001\n2026-12-02,6,\n,,仅供参考"), bankfile.Options{})
	require.NoError(t, err)
	assert.Equal(t, "生活费 4401000001", file.Statements[0].Lines[0].Memo)
	assert.Empty(t, file.Statements[0].Lines[1].Memo)
}

func TestAnAddedColumnIsNoMemo(t *testing.T) {
	assert.Equal(t, "生活费", linesOf(t, "日期,收入,摘要,Remarks\n2026-12-01,5,生活费,not 4401000001")[0].Memo)
}

func TestSheets(t *testing.T) {
	month := func(day string) []byte { return sheettest.XLSCells([][]string{{"日期", "收入"}, {day, "5"}}) }
	notes := sheettest.XLSCells([][]string{{"说明"}})
	assert.Equal(t, "11-30 5.00 / 12-01 5.00", outcome(string(sheettest.RawXLS(nil, notes, month("20261130"), month("20261201"))), bankfile.Options{}))
	assert.Equal(t, "12-01 5.00 / 12-01 5.00, !", outcome(string(sheettest.RawXLS(nil, month("20261201"), month("20261201"))), bankfile.Options{}))
}

func TestAClerkMapsUnknownColumnsOnce(t *testing.T) {
	for name, test := range map[string]struct {
		header string
		row    int
	}{"unknown names": {"Auszug\nTag;Betrag;Memo\n", 2}, "no header": {"", 0}} {
		_, err := bankfile.Statements([]byte(test.header+"01/12/2026;-5,00;a\n02/12/2026;7,00;b"), bankfile.Options{})
		unknown, ok := errors.AsType[*bankfile.UnknownColumnsError](err)
		require.True(t, ok, name)
		offered := unknown.Candidates[0]
		assert.Equal(t, test.row, offered.Row)
		assert.Equal(t, []string{"01/12/2026", "-5,00", "a"}, offered.Samples[0])

		options := bankfile.Options{Mapping: &offered.Mapping, Options: table.Options{DateOrder: table.DayFirst}}
		assert.Equal(t, "invalid_mapping", fault.Code(offered.Mapping.Check()))
		offered.Mapping.Columns[0], offered.Mapping.Columns[1] = bankfile.Day, bankfile.Amount
		assert.Equal(t, "12-03 -6.00", outcome(test.header+"03/12/2026;-6,00;c", options), name)
		assert.Equal(t, "12-04 8.00", outcome("收入,日期\n8,2026-12-04", options), "a known layout needs no mapping")
	}
}

func TestTooManyLines(t *testing.T) {
	lines := strings.Repeat("20261201,5\n", sheet.MaxRows)
	assert.Equal(t, "too_many_lines", outcome("日期,收入\n"+lines, bankfile.Options{}))
	assert.Equal(t, "too_many_lines", outcome(camtFile(strings.Repeat("<Ntry></Ntry>", statement.MaxLines+1)), bankfile.Options{}))
	assert.Equal(t, "too_many_lines", outcome(mt940File(strings.Repeat(":61:261201C1,\n", statement.MaxLines+1), "0,"), bankfile.Options{}))
}

func FuzzStatements(f *testing.F) {
	fixtures, err := filepath.Glob("testdata/*.*")
	require.NoError(f, err)
	for _, name := range fixtures {
		data, err := os.ReadFile(name)
		require.NoError(f, err)
		f.Add(data)
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		file, err := bankfile.Statements(data, bankfile.Options{})
		if err != nil {
			require.NotEmpty(t, fault.Code(err), err)
			return
		}
		for _, s := range file.Statements {
			require.True(t, slices.IsSortedFunc(s.Lines, func(a, b statement.Line) int { return int(a.BookedOn - b.BookedOn) }))
			for _, line := range s.Lines {
				require.NotZero(t, line.BookedOn)
				text := s.Account + s.Currency + line.Serial + line.Name + line.Account + line.SubAccount + line.Memo + line.Reference
				require.True(t, utf8.ValidString(text) && !strings.Contains(text, "\x00"), "PostgreSQL could not store %q", text)
			}
			if in, out := s.Totals(); s.CheckBalanced() == nil && s.Opening != nil && s.Closing != nil {
				require.Equal(t, *s.Closing, *s.Opening+in-out)
			}
		}
	})
}

func TestSamplesShowAWorkbooksDayNumbersAsDates(t *testing.T) {
	t.Parallel()
	const row = `<Row><Cell><Data ss:Type="%[1]s">%[2]s</Data></Cell><Cell><Data ss:Type="%[1]s">%[3]s</Data></Cell></Row>`
	book := `<?xml version="1.0"?><Workbook xmlns="urn:schemas-microsoft-com:office:spreadsheet" xmlns:ss="urn:schemas-microsoft-com:office:spreadsheet"><Worksheet ss:Name="a"><Table>` +
		fmt.Sprintf(row, "String", "Qa", "Qb") + fmt.Sprintf(row, "Number", "46357", "46000") + fmt.Sprintf(row, "Number", "46358", "5") + `</Table></Worksheet></Workbook>`
	_, err := bankfile.Statements([]byte(book), bankfile.Options{})
	unknown, ok := errors.AsType[*bankfile.UnknownColumnsError](err)
	require.True(t, ok, err)
	assert.Equal(t, [][]string{{"2026-12-01 (46357)", "46000"}, {"2026-12-02 (46358)", "5"}}, unknown.Candidates[0].Samples)
}
