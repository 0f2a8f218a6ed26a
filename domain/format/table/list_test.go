package table_test

import (
	"fmt"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/xuri/excelize/v2"

	"bursar/domain/fault"
	"bursar/domain/format/table"
)

var wages = table.Schema{
	{Key: "number", Names: []string{"编号"}, Required: true, Identifies: true},
	{Key: "name", Names: []string{"姓名"}, Identifies: true},
	{Key: "amount", Names: []string{"金额", "实发金额"}, Required: true, Sum: true},
	{Key: "wing", Names: []string{"监区"}},
}

// workbook builds sheets from lines of cells. "# name" starts a sheet, "=1.5" is a
// number, "=1.5@0.00" has a format, and "!merge A1 A2", "!row 3" and "!column C" lay it out.
func workbook(t *testing.T, lines string) []byte {
	book, name, row := excelize.NewFile(), "Sheet1", 0
	defer book.Close()
	for line := range strings.SplitSeq(lines, "|") {
		var err error
		switch words := strings.Fields(line); words[0] {
		case "#":
			name, row = words[1], 0
			_, err = book.NewSheet(name)
		case "!merge":
			err = book.MergeCell(name, words[1], words[2])
		case "!row":
			number, _ := strconv.Atoi(words[1])
			err = book.SetRowVisible(name, number, false)
		case "!column":
			err = book.SetColVisible(name, words[1], false)
		default:
			row++
			for column, text := range strings.Split(line, ",") {
				setCell(t, book, name, fmt.Sprintf("%c%d", 'A'+column, row), text)
			}
		}
		require.NoError(t, err)
	}
	file, err := book.WriteToBuffer()
	require.NoError(t, err)
	return file.Bytes()
}

func setCell(t *testing.T, book *excelize.File, name, cell, text string) {
	number, isNumber := strings.CutPrefix(text, "=")
	if !isNumber {
		require.NoError(t, book.SetCellStr(name, cell, text))
		return
	}
	number, format, formatted := strings.Cut(number, "@")
	require.NoError(t, book.SetCellDefault(name, cell, number))
	if formatted {
		style, err := book.NewStyle(&excelize.Style{CustomNumFmt: &format})
		require.NoError(t, err)
		require.NoError(t, book.SetCellStyle(name, cell, cell, style))
	}
}

// entries gives each row as number=amount and its wing, or the code of the first refusal.
func entries(file []byte, options table.Options) string {
	list, err := table.Read(file, wages, options)
	if err != nil {
		return fault.Code(err)
	}
	var read []string
	for _, row := range list.Rows {
		number, _ := row.ID("number")
		amount, err := row.Amount("amount")
		if err != nil {
			return fault.Code(err)
		}
		read = append(read, number+"="+amount.String()+row.Text("wing"))
	}
	return strings.Join(read, " ")
}

const (
	head = "编号,姓名,金额|"
	two  = head + "11,张三,120|12,李四,80|"
	both = "11=120.00 12=80.00"
)

func TestLayouts(t *testing.T) {
	for lines, want := range map[string]string{
		head + "11,张三,120|一监区小计,,120|12,李四,80|二监区小计,,80|合 计,,200":          both,
		head + "11,张三,120|一监区小计,,120|12,李四,80|二监区小计,,80|合计,,80":            "wrong_total",
		head + "11,张三,120|本页合计,,120|" + head + "12,李四,80|本页合计,,80|总计,,200": both,
		head + "11,张三,120|本页合计,,120|" + head + "12,李四,80|本页合计,,80|合计,,80":  "wrong_total",
		head + "合计,,200|一监区小计,,120|11,张三,120|二监区小计,,80|12,李四,80":           both,
		head + "合计,,260|11,张三,120|12,李四,80":                                "wrong_total",
		head + "一监区,,|11,张三,120|3监区,,|12,李四,80":                            both,
		head + "11,张三,120|姓名,金额,编号|李四,80,12":                               both,
		head + "11,张三,120|11,张三,80|11,小计,200":                              "11=120.00 11=80.00",
		head + "11,王小计,120|12,Sum,80":                                      both,
		head + "11,张三,1.005|12,李四,2.50":                                    "invalid_amount",
		two + "合计,,260":                                                    "wrong_total",
		two + "合计,,200.01":                                                 "wrong_total",
		two + "合计,260,":                                                    "wrong_total",
		two + "合计,,#REF!":                                                  "invalid_amount",
		two + "合计,2,|共2人,,":                                                both,
		two + ",Total,200":                                                 both,
		two + ",,200":                                                      both,
		two + ",,60":                                                       both + " =60.00",
		two + "合计,,200|合计（大写）,人民币贰佰元整,":                                    both,
		two + "合计（大写）：贰佰陆拾元整,,":                                            "wrong_total",
		two + "共2人，合计：260.00元,,":                                           "wrong_total",
		two + "制表人：李明,,审核：|注：每人合计500元封顶,,|2026年11月30日,,|,,0":               both,
		"总金额：260元,,|" + two:                                                "wrong_total",
		"11月汇总表,,|填报单位：一监区,,单位：元|" + two:                                   both,
		"单位：万元,,|" + head + "11,张三,2.50|12,李四,0.0123|合计,,2.5123":           "11=25000.00 12=123.00",
		"单位：万美元,,|" + two:                                                  "unknown_unit",
		"编号,金额（千元）|11,2.5":                                                 "11=2500.00",
		"单位：万元,|编号,金额（元）|11,2.5":                                           "11=2.50",
		"编号,金额|,（万元）|11,2.5":                                               "11=25000.00",
		"编号,姓名,金额,,|,,应发,扣款,实发|11,张三,130,10,120":                           "11=120.00",
		"编号,姓名,金额,|,,基本,奖励|11,张三,130,10":                                   "missing_column",
		"编号,金额,编号,金额|11,120,12,80|13,5,,|合计,125,合计,80":                     "11=120.00 13=5.00 12=80.00",
		"序号,编号,金额,,序号,编号,金额|1,11,120,,2,12,80|合计,,,,,,200":                 both,
		"编号,金额,编号,金额|11,120,12,80|合计,,,260":                                "wrong_total",
		"编号,金额,监区|11,1,甲|12,2,乙|13,4,甲|甲小计,5,|乙小计,2,|合计,7,":                "11=1.00甲 12=2.00乙 13=4.00甲",
		"序号,编号,姓名,金额,备注|1,11,张三,120,合计3天|2,12,李四,80,小计|3,,,,|合计,2,,200,":   both,
	} {
		assert.Equal(t, want, entries([]byte(strings.ReplaceAll(lines, "|", "\n")), table.Options{}), lines)
	}
}

func TestWorkbooks(t *testing.T) {
	const (
		hidden  = head + "11,张三,120|13,王五,60|12,李四,80|!row 3"
		wings   = "# 甲|" + head + "11,张三,120|合计,,120|# 乙|金额,编号|80,12|80,合计"
		thirds  = head + "11,张三,=33.333333333@0.00|12,李四,=33.333333333@0.00|13,王五,=33.333333333@0.00|合计,,"
		covered = "编号,金额,实发金额|11,130,120|!column B"
	)
	choose := func(heading string) table.Options {
		return table.Options{Columns: map[table.Key]string{"amount": heading}}
	}
	for _, c := range []struct {
		lines, want string
		options     table.Options
	}{
		{lines: hidden, want: "hidden_rows"},
		{hidden + "|合计,,260", both, table.Options{Hidden: table.LeaveOut}},
		{hidden + "|合计,,200", "11=120.00 13=60.00 12=80.00", table.Options{Hidden: table.Include}},
		{hidden + "|合计,,180", "wrong_total", table.Options{Hidden: table.LeaveOut}},
		{lines: covered, want: "11=120.00"},
		{covered, "11=130.00", choose("金额")},
		{covered, "missing_column", choose("奖金")},
		{lines: "编号,金额|11,130|!column B", want: "missing_column"},
		{"编号,金额,金额|11,130,120", "11=120.00", choose("金额 [C]")},
		{lines: head + "=4567@0000000,张三,=123.456@0.00", want: "0004567=123.46"},
		{lines: head + "11,张三,=1.005", want: "invalid_amount"},
		{lines: head + "11,张三,=123.45@0", want: "rounded_amount"},
		{head + "11,张三,=123.45@0", "11=123.00", table.Options{Figures: table.AsShown}},
		{head + "11,张三,=123.45@0", "11=123.45", table.Options{Figures: table.AsStored}},
		{lines: "单位：万元|" + head + "11,张三,=1.2345@0.00", want: "rounded_amount"},
		{lines: thirds + "=99.999999999@0.00", want: "11=33.33 12=33.33 13=33.33"},
		{lines: thirds + "=100.01@0.00", want: "wrong_total"},
		{lines: "监区,编号,金额|甲,11,1|,12,2|!merge A2 A3", want: "11=1.00甲 12=2.00甲"},
		{lines: head + "11,张三,120|12,李四,|!merge C2 C3", want: "merged_amount"},
		{lines: head + "11,张三,120|!merge A2 A3|!merge B2 B3|!merge C2 C3", want: "11=120.00"},
		{lines: "工资表|编号,姓名,金额|,,应发,扣款,实发|11,张三,130,10,120|合计,,130,10,120|!merge A1 E1|!merge A2 A3|!merge B2 B3|!merge C2 E2|!merge A5 B5", want: "11=120.00"},
		{lines: wings, want: both},
		{lines: wings + "|200,总计", want: both},
		{lines: wings + "|# 考勤|编号,天数|11,22|12,21", want: both},
		{lines: wings + "|# 丙|编号,报酬|13,60", want: "missing_column"},
		{lines: wings + "|# 汇总|监区,金额|甲,120|乙,80|合计,200", want: both},
		{lines: wings + "|# 汇总|监区,金额|甲,120|乙,80|丙,60|合计,260", want: "wrong_total"},
		{lines: wings + "|# 全监|" + two + "合计,,200", want: "ambiguous_sheet"},
		{wings + "|# 全监|" + two + "合计,,200", both, table.Options{Sheets: []string{"全监"}}},
	} {
		assert.Equal(t, c.want, entries(workbook(t, c.lines), c.options), c.lines)
	}
}

func TestTheReportSaysHowAListWasRead(t *testing.T) {
	list, err := table.Read(workbook(t, "# 甲|"+head+"11,张三,=123.456@0.00|12,李四,0|制表人：李明|# 乙|"+head+"13,王五,80"), wages, table.Options{})
	require.NoError(t, err)
	list.Pass(list.Rows[1], "No pay")
	report := list.Report()
	assert.Equal(t, 3, list.Rows[2].Index)
	assert.Equal(t, []table.SheetTotal{{Name: "甲", Rows: 1, Total: 12346}, {Name: "乙", Rows: 1, Total: 8000}}, report.Sheets)
	require.Len(t, report.Passed, 2)
	assert.Equal(t, "Sheet “甲”, row 4", report.Passed[0].Where().String())
	assert.Equal(t, "[Amounts are rounded as the workbook shows them (1): Sheet “甲”, row 2.]", fmt.Sprint(report.Notes))

	_, err = table.Read(workbook(t, "# 甲|"+head+"13,王五,80|# 乙|"+two+"合计,,260"), wages, table.Options{})
	require.ErrorContains(t, err, "Sheet “乙”, row 4, column “金额”: The file gives a total of 260.00, but its rows add up to 200.00.")
	assert.Equal(t, []string{"号码", "报酬"}, table.Survey([]byte("名单,\n号码,报酬\n11,5"), wages, table.Options{}).Headings)
}
