package sheet_test

import (
	"bytes"
	"slices"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bursar/domain/fault"
	"bursar/domain/format/sheet"
	"bursar/domain/format/sheet/sheettest"
)

func cells(t *testing.T, data []byte) (rows [][]string) {
	t.Helper()
	book, err := sheet.Open(data, "")
	require.NoError(t, err)
	for _, row := range book.Sheets[0].Rows {
		rows = append(rows, row.Texts())
	}
	return rows
}

var sample = [][]string{{"日期", "a, \"b\" <c>", "金额"}, {""}, {"2026-12-01", "", "-1234.56"}}

func TestEveryFormatGivesTheSameCells(t *testing.T) {
	for format, write := range sheettest.Writers {
		book, err := sheet.Open(write(sample), "")
		require.NoError(t, err, format)
		assert.Equal(t, format, book.Format)
		rows := book.Sheets[0].Rows
		require.Len(t, rows, 2, format)
		assert.Equal(t, sample[0], rows[0].Texts(), format)
		assert.Equal(t, sample[2], rows[1].Texts(), format)
		assert.Equal(t, 3, rows[1].Number, format)
	}
}

func TestCSVAsItIsReallyWritten(t *testing.T) {
	for name, text := range map[string]string{
		"semicolons":           "a;b c\n0012;1,5\n",
		"tabs and lone CR":     "a\tb c\r0012\t1,5",
		"bars":                 "a|b c\n0012|1,5",
		"padded with tabs":     "a\t,\"b c\t\",\n0012\t,\"1,5\"\t,\n",
		"spaces before quotes": "a, \"b c\"\n0012, \"1,5\"",
		"a line break":         "a,\"b\r\nc\"\r\n0012,\"1,5\"",
		"a formula":            "a,b c\n=\"0012\",=\"1,5\"",
		"a quoted formula":     "a,b c\n\"=\"\"0012\"\"\",\"1,5\"",
		"a separator hint":     "sep=^\na^b c\n0012^1,5",
		"NUL and a mark":       "\ufeffa\x00;b\u00a0c\n0012;1,5\x1a",
	} {
		assert.Equal(t, [][]string{{"a", "b c"}, {"0012", "1,5"}}, cells(t, []byte(text)), name)
	}
}

func TestXLSXCells(t *testing.T) {
	file := sheettest.RawXLSX("", `<si><r><t>张</t></r><r><t>三_x000D_</t></r><rPh><t>zhang</t></rPh></si>`,
		`<x:row><x:c t="s"><x:v>0</x:v></x:c><c><v>1234.5599999999999</v></c><c r="D1"><v>6.2220212345678899E+18</v></c>
		<c><f>A1+1</f></c><c t="e"><v>#REF!</v></c><c><v>6200000000000001</v></c></x:row>`)
	assert.Equal(t, [][]string{{"张三", "1234.56", "", "6222021234567890000", "=A1+1", "#REF!", "6200000000000001"}}, cells(t, file))
}

func TestHTMLSpans(t *testing.T) {
	page := `<html><title>x</title><style>td{}</style><p>账号：1</p><TABLE><tr><th rowspan=2>a<th colspan="2">b<br>c<th>d
		<tr><td>1&nbsp;</td><td><b>2</b>.5</td></table>`
	assert.Equal(t, [][]string{{"账号：1"}, {"a", "b c", "b c", "d"}, {"a", "1", "2.5"}}, cells(t, []byte(page)))
}

func TestXLSRecords(t *testing.T) {
	at := func(column uint16) [3]uint16 { return [3]uint16{0, column} }
	// The second string starts narrow and goes on wide in the next record.
	shared := slices.Concat(
		sheettest.Record(0x00FC, [2]uint32{2, 2}, uint16(1), []byte{8, 1, 0, 'x', 0, 0, 0, 0}, uint16(4), []byte{0, 'a', 'b'}),
		sheettest.Record(0x003C, uint8(1), utf16.Encode([]rune("张三"))))
	file := sheettest.RawXLS(shared, slices.Concat(
		sheettest.Record(0x027E, at(1), int32(123456<<2|3)),
		sheettest.Record(0x00FD, at(0), uint32(1)),
		sheettest.Record(0x00BD, at(2), int32(-5<<2|2), uint16(0), int32(-899<<2|3), uint16(0), uint32(0x3FF80000), uint16(4)),
		sheettest.Record(0x0006, at(5), [4]uint16{0, 0, 0, 0xFFFF}),
		sheettest.Record(0x0207, uint16(2), []byte{0, 'o', 'k'}),
		sheettest.Record(0x0205, at(6), []byte{7, 1})))
	assert.Equal(t, [][]string{{"ab张三", "1234.56", "-5", "-8.99", "1.5", "ok", "#VALUE!"}}, cells(t, file))
}

func TestRefusals(t *testing.T) {
	xlsx, xls, page := sheettest.XLSX(sample), sheettest.XLS(sample), sheettest.HTML(sample)
	for name, test := range map[string]struct {
		file []byte
		code string
	}{
		"empty":                      {[]byte(" \n"), "empty_file"},
		"a PDF":                      {[]byte("%PDF-1.7"), "unknown_format"},
		"a picture":                  {bytes.Repeat([]byte("\x89PNG\x01\x02\x03"), 20), "unknown_format"},
		"other XML":                  {[]byte(`<?xml version="1.0"?><a/>`), "unknown_format"},
		"half an XLSX":               {xlsx[:len(xlsx)/2], "damaged_file"},
		"half an XLS":                {xls[:len(xls)-4000], "damaged_file"},
		"half a page":                {page[:len(page)-30], "damaged_file"},
		"an open quote":              {[]byte("a,b\n1,\"x\n2,y\n"), "damaged_file"},
		"a stray quote":              {[]byte("a,b\n1,\"x\n2,\"y\"\n"), "damaged_file"},
		"a password":                 {sheettest.RawXLS(sheettest.Record(0x002F)), "encrypted_file"},
		"too many rows":              {bytes.Repeat([]byte("1\n"), sheet.MaxRows+1), "too_many_lines"},
		"too many columns":           {bytes.Repeat([]byte("1,"), sheet.MaxColumns+1), "too_many_columns"},
		"a long cell":                {bytes.Repeat([]byte("x"), sheet.MaxCellBytes+1), "cell_too_long"},
		"an archive bomb":            {sheettest.RawXLSX("", "", strings.Repeat("<row/>", 4<<20)), "unpacks_too_large"},
		"deep XML":                   {sheettest.RawXLSX("", "", strings.Repeat("<a>", 1000)), "xml_too_deep"},
		"one long cell in every row": {sheettest.RawXLSX("", "<si><t>"+strings.Repeat("x", 60_000)+"</t></si>", strings.Repeat(`<row><c t="s"><v>0</v></c></row>`, 6000)), "unpacks_too_large"},
		"one long cell merged down":  {[]byte("<table><tr><td rowspan=6000>" + strings.Repeat("x", 60_000) + strings.Repeat("<tr><td>1", 6000) + "</table>"), "unpacks_too_large"},
		"merges over each other":     {sheettest.RawXLS(nil, append(sheettest.XLSCells(sample), bytes.Repeat(sheettest.Record(0x00E5, [5]uint16{1, 0, 2, 0, 2}), 300)...)), "too_many_merges"},
		"a missing string":           {sheettest.RawXLSX("", "", `<row><c t="s"><v>7</v></c></row>`), "damaged_file"},
	} {
		_, err := sheet.Open(test.file, "")
		assert.Equal(t, test.code, fault.Code(err), name)
	}
}

// opensOrRefuses is what every fuzz target asks: cells, or a refusal, and no panic.
func opensOrRefuses(t *testing.T, data []byte) {
	book, err := sheet.Open(data, "")
	if err != nil {
		require.NotEmpty(t, fault.Code(err), err)
		return
	}
	for _, s := range book.Sheets {
		for _, row := range s.Rows {
			require.NotEmpty(t, row.Texts()[row.Len()-1])
		}
	}
}

func FuzzOpen(f *testing.F) {
	for _, write := range sheettest.Writers {
		f.Add(write(sample))
	}
	f.Fuzz(opensOrRefuses)
}

func FuzzXLSXParts(f *testing.F) {
	f.Add(`<si><t>a_x0041_</t></si>`, `<row r="2"><c r="B2" t="s"><v>0</v></c><c><v>1.5E-2</v></c><c><is><t>x</t></is></c></row>`)
	f.Fuzz(func(t *testing.T, shared, rows string) { opensOrRefuses(t, sheettest.RawXLSX("", shared, rows)) })
}

func FuzzXLSRecords(f *testing.F) {
	f.Add(sheettest.Record(0x00FC, [2]uint32{1, 1}, uint16(1), []byte{0, 'x'}), sheettest.XLSCells(sample))
	f.Fuzz(func(t *testing.T, globals, cells []byte) { opensOrRefuses(t, sheettest.RawXLS(globals, cells)) })
}
