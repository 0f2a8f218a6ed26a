package sheet_test

import (
	"errors"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/xuri/excelize/v2"

	"bursar/domain/format/sheet"
	"bursar/domain/format/sheet/sheettest"
)

func written(t *testing.T, file *excelize.File) []byte {
	t.Helper()
	data, err := file.WriteToBuffer()
	require.NoError(t, errors.Join(err, file.Close()))
	return data.Bytes()
}

func formatted(t *testing.T, file *excelize.File, cell, stored string, style *excelize.Style) {
	t.Helper()
	id, err := file.NewStyle(style)
	require.NoError(t, errors.Join(err, file.SetCellDefault("Sheet1", cell, stored), file.SetCellStyle("Sheet1", cell, cell, id)))
}

func TestNumbersAsTheirFormatsShowThem(t *testing.T) {
	for _, test := range [][3]string{
		{"123.456", "0.00", "123.46"},
		{"1.005", "0.00", "1.01"},
		{"9.999", "#,##0.00", "10.00"},
		{"-0.001", "0.00", "0.00"},
		{"1.204", "0.##", "1.2"},
		{"-1234.565", `#,##0.0_);[Red]\(#,##0.00\)`, "-1234.57"},
		{"1234.565", `_ "¥"* #,##0.00_ ;_ "¥"* \-#,##0.00_ ;_ "¥"* "-"??_ ;_ @_ `, "1234.57"},
		{"1234.565", `[$¥-804]#,##0.00"元"`, "1234.57"},
		{"4567", "0000000", "0004567"},
		{"120", "0.00", ""},
		{"123.456", "General", ""},
		{"123.456", "@", ""},
		{"0.12345", "0.00%", ""},
		{"46357.5", "yyyy-mm-dd", ""},
		{"0.51234", "mm:ss.0", ""},
		{"123.456", "0.00E+00", ""},
		{"1.5", "# ?/?", ""},
		{"12345.678", "#,##0,", ""},
		{"12345.678", "0.0,", ""},
		{"12345.678", `0\.0,"万"`, ""},
		{"123.456", "[>100]0;0.00", ""},
	} {
		file := excelize.NewFile()
		formatted(t, file, "A1", test[0], &excelize.Style{CustomNumFmt: &test[1]})
		book, err := sheet.Open(written(t, file), "")
		require.NoError(t, err)
		assert.Equal(t, sheet.Cell{Text: test[0], Numeric: true, Shown: test[2]}, book.Sheets[0].Rows[0].Cell(0), test[1])
	}
}

// Each file has a title across two rows, a wing down two rows of which the
// second is hidden, and a hidden third column.
func TestEveryWorkbookIsReadAsAPersonSeesIt(t *testing.T) {
	rows := [][]string{{"工资"}, {}, {"一监区", "1.239", "x"}, {"", "2", "y"}}
	file := excelize.NewFile()
	for cell, text := range map[string]string{"A1": "工资", "A3": "一监区", "C3": "x", "B4": "2", "C4": "y"} {
		require.NoError(t, file.SetCellStr("Sheet1", cell, text))
	}
	formatted(t, file, "B3", "1.239", &excelize.Style{NumFmt: 4})
	for _, name := range []string{"old", "blank"} {
		_, err := file.NewSheet(name)
		require.NoError(t, errors.Join(err, file.SetSheetVisible(name, false)))
	}
	require.NoError(t, errors.Join(file.SetCellStr("old", "A1", "x"), file.MergeCell("Sheet1", "A1", "Z2"), file.MergeCell("Sheet1", "A3", "A4"),
		file.SetRowVisible("Sheet1", 4, false), file.SetColVisible("Sheet1", "C", false)))

	for format, data := range map[sheet.Format][]byte{
		sheet.XLSX: written(t, file),
		sheet.XLS: sheettest.RawXLS(
			slices.Concat(sheettest.Record(0x041E, [2]uint16{164, 4}, []byte("\x000.00")), sheettest.Record(0x00E0, [10]uint16{0, 164})),
			slices.Concat(sheettest.Record(0x007D, [6]uint16{2, 2, 2000, 0, 1}), sheettest.Record(0x0208, [8]uint16{3, 0, 3, 255, 0, 0, 0x120}),
				sheettest.XLSCells(rows), sheettest.Record(0x00E5, [9]uint16{2, 0, 1, 0, 255, 2, 3, 0, 0}))),
		sheet.HTML: []byte(`<table><tr><td colspan=3 rowspan=2>工资<tr></tr><tr><td rowspan=9>一监区<td>1.239<td style="display: none">x
			<tr style="DISPLAY:none"><td>2<td hidden>y</table>`),
		sheet.SpreadsheetML: []byte(`<Workbook xmlns="urn:schemas-microsoft-com:office:spreadsheet">
			<Styles><Style ID="s"><NumberFormat Format="Fixed"/></Style></Styles>
			<Worksheet Name="a"><Table><Column Span="1"/><Column Hidden="1"/>
			<Row><Cell MergeAcross="2" MergeDown="1"><Data>工资</Data></Cell></Row>
			<Row Index="3"><Cell MergeDown="1"><Data>一监区</Data></Cell><Cell StyleID="s"><Data Type="Number">1.239</Data></Cell><Cell><Data>x</Data></Cell></Row>
			<Row Hidden="1"><Cell Index="2"><Data>2</Data></Cell><Cell><Data>y</Data></Cell></Row></Table></Worksheet>
			<Worksheet Name="old"><Table><Row><Cell><Data>x</Data></Cell></Row></Table><WorksheetOptions><Visible>SheetHidden</Visible></WorksheetOptions></Worksheet></Workbook>`),
	} {
		t.Run(string(format), func(t *testing.T) {
			require.Equal(t, [][]string{{"工资", "工资", "工资"}, {"一监区", "1.239", "x"}, {"一监区", "2", "y"}}, cells(t, data))
			book, err := sheet.Open(data, "")
			require.NoError(t, err)
			require.Len(t, book.Sheets, 1)
			first, second := book.Sheets[0].Rows[1], book.Sheets[0].Rows[2]
			assert.Equal(t, []bool{false, true}, []bool{first.Cell(0).Merged, second.Cell(0).Merged})
			assert.Equal(t, []bool{false, true}, []bool{first.Hidden, second.Hidden})
			assert.Equal(t, []int{2}, book.Sheets[0].HiddenColumns)
			if format != sheet.HTML {
				assert.Equal(t, "1.24", first.Cell(1).Shown)
			}
			if format == sheet.XLSX || format == sheet.SpreadsheetML {
				assert.Equal(t, []string{"old"}, book.HiddenSheets)
			}
		})
	}
}

func TestARowspanEndsWithItsTable(t *testing.T) {
	page := `<table><tr><td rowspan=5>a<td>1</table><table><tr><td>b<td>2</table>`
	assert.Equal(t, [][]string{{"a", "1"}, {"b", "2"}}, cells(t, []byte(page)))
}
