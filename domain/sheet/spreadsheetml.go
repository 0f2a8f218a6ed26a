package sheet

import (
	"bytes"

	"bursar/domain/xmlscan"
)

// readSpreadsheetML reads the XML of Excel 2003, which banks also name .xls.
func readSpreadsheetML(text []byte) (*Book, error) {
	var b builder
	s := xmlscan.New(bytes.NewReader(text))
	for range s.Children() {
		for worksheet := range s.Children() {
			if worksheet.Name != "Worksheet" {
				continue
			}
			for element := range s.Children() {
				switch element.Name {
				case "Table":
					b.spreadsheetMLTable(s)
				case "WorksheetOptions":
					if visible := s.Tree(element).Text("Visible"); visible == "SheetHidden" || visible == "SheetVeryHidden" {
						b.rows = nil
					}
				}
			}
			b.endSheet(worksheet.Attr("Name"))
			s.Fail(b.err)
		}
	}
	b.fail(s.Err())
	return b.finish(SpreadsheetML)
}

func (b *builder) spreadsheetMLTable(s *xmlscan.Scanner) {
	row := 0
	for element := range s.Children() {
		if element.Name != "Row" {
			continue
		}
		row = indexOr(element.Attr("Index"), row+1)
		column := 0
		for cell := range s.Children() {
			column = indexOr(cell.Attr("Index"), column+1)
			for data := range s.Children() {
				switch {
				case data.Name != "Data":
				case data.Attr("Type") == "Number":
					b.put(column-1, number(s.Text()))
				default:
					b.put(column-1, Cell{Text: s.Text()})
				}
			}
			column += indexOr(cell.Attr("MergeAcross"), 0)
		}
		b.endRow(row, 0)
		s.Fail(b.err)
	}
}
