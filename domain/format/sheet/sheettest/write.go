// Package sheettest writes rows in each format that package sheet reads.
package sheettest

import (
	"archive/zip"
	"bytes"
	"encoding/csv"
	"fmt"
	"html"
	"regexp"

	"github.com/xuri/excelize/v2"

	"bursar/domain/format/sheet"
)

// Writers has a writer for each format.
var Writers = map[sheet.Format]func(rows [][]string) []byte{
	sheet.CSV: CSV, sheet.XLSX: XLSX, sheet.XLS: XLS, sheet.HTML: HTML, sheet.SpreadsheetML: SpreadsheetML,
}

// quantity is what a workbook stores as a number.
var quantity = regexp.MustCompile(`^-?(0|[1-9]\d{0,10})(\.\d+)?$`)

func must(err error) {
	if err != nil {
		panic(err)
	}
}

// CSV writes UTF-8 with commas.
func CSV(rows [][]string) []byte {
	var file bytes.Buffer
	must(csv.NewWriter(&file).WriteAll(rows))
	return file.Bytes()
}

// XLSX writes a workbook through excelize.
func XLSX(rows [][]string) []byte {
	book := excelize.NewFile()
	defer book.Close()
	stream, err := book.NewStreamWriter("Sheet1")
	must(err)
	for at, row := range rows {
		cells := make([]any, len(row))
		for column, text := range row {
			if quantity.MatchString(text) {
				cells[column] = double(text)
			} else if text != "" {
				cells[column] = text
			}
		}
		must(stream.SetRow(fmt.Sprint("A", at+1), cells))
	}
	must(stream.Flush())
	file, err := book.WriteToBuffer()
	must(err)
	return file.Bytes()
}

// RawXLSX writes a workbook around the XML of one sheet's rows.
func RawXLSX(properties, sharedStrings, rows string) []byte {
	var file bytes.Buffer
	archive := zip.NewWriter(&file)
	for _, part := range [][2]string{
		{"xl/workbook.xml", `<workbook>` + properties + `<sheets><sheet name="a" r:id="r1"/></sheets></workbook>`},
		{"xl/_rels/workbook.xml.rels", `<Relationships><Relationship Id="r1" Target="/xl/worksheets/sheet1.xml"/></Relationships>`},
		{"xl/sharedStrings.xml", `<sst>` + sharedStrings + `</sst>`},
		{"xl/worksheets/sheet1.xml", `<worksheet><sheetData>` + rows + `</sheetData></worksheet>`},
	} {
		content, err := archive.Create(part[0])
		must(err)
		_, err = content.Write([]byte(part[1]))
		must(err)
	}
	must(archive.Close())
	return file.Bytes()
}

// HTML writes a page with one table.
func HTML(rows [][]string) []byte {
	file := bytes.NewBufferString("<html><body><table>\n")
	for _, row := range rows {
		file.WriteString("<tr><td>")
		for column, text := range row {
			if column > 0 {
				file.WriteString("<td>")
			}
			file.WriteString(html.EscapeString(text))
		}
		file.WriteString("</tr>\n")
	}
	file.WriteString("</table></body></html>")
	return file.Bytes()
}

// SpreadsheetML writes the XML of Excel 2003.
func SpreadsheetML(rows [][]string) []byte {
	const namespace = "urn:schemas-microsoft-com:office:spreadsheet"
	file := bytes.NewBufferString(`<?xml version="1.0"?><Workbook xmlns="` + namespace + `" xmlns:ss="` + namespace + `"><Worksheet ss:Name="a"><Table>`)
	for _, row := range rows {
		file.WriteString("<Row>")
		for column, text := range row {
			kind := "String"
			if quantity.MatchString(text) {
				kind = "Number"
			}
			if text != "" {
				fmt.Fprintf(file, `<Cell ss:Index="%d"><Data ss:Type="%s">%s</Data></Cell>`, column+1, kind, html.EscapeString(text))
			}
		}
		file.WriteString("</Row>\n")
	}
	file.WriteString("</Table></Worksheet></Workbook>")
	return file.Bytes()
}
