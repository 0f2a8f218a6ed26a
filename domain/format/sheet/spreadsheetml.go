package sheet

import (
	"bytes"

	"bursar/domain/format/xmlscan"
)

// readSpreadsheetML reads the XML of Excel 2003, which banks also name .xls.
func readSpreadsheetML(text []byte) (*Book, error) {
	b, formats := builder{fileBytes: len(text)}, map[string]numberFormat{}
	s := xmlscan.New(bytes.NewReader(text))
	for range s.Children() {
		for worksheet := range s.Children() {
			if worksheet.Name == "Styles" {
				spreadsheetMLStyles(s, formats)
			}
			if worksheet.Name != "Worksheet" {
				continue
			}
			hidden := false
			for element := range s.Children() {
				switch element.Name {
				case "Table":
					b.spreadsheetMLTable(s, formats)
				case "WorksheetOptions":
					visible := s.Tree(element).Text("Visible")
					hidden = visible == "SheetHidden" || visible == "SheetVeryHidden"
				}
			}
			if hidden {
				b.endHiddenSheet(worksheet.Attr("Name"), len(b.rows) > 0)
			} else {
				b.endSheet(worksheet.Attr("Name"))
			}
			s.Fail(b.err)
		}
	}
	b.fail(s.Err())
	return b.finish(SpreadsheetML)
}

func spreadsheetMLStyles(s *xmlscan.Scanner, formats map[string]numberFormat) {
	for style := range s.Children() {
		format := formats[style.Attr("Parent")]
		for element := range s.Children() {
			switch code := element.Attr("Format"); {
			case element.Name != "NumberFormat":
			case code == "Fixed", code == "Standard", code == "Currency":
				format = parseFormat("0.00")
			default:
				format = parseFormat(code)
			}
		}
		if len(formats) < maxStyles {
			formats[style.Attr("ID")] = format
		}
	}
}

func (b *builder) spreadsheetMLTable(s *xmlscan.Scanner, formats map[string]numberFormat) {
	row, described := 0, 0
	for element := range s.Children() {
		if element.Name == "Column" {
			first := indexOr(element.Attr("Index"), described+1)
			if described = first + indexOr(element.Attr("Span"), 0); isTrue(element.Attr("Hidden")) {
				b.hideColumns(first-1, described-1)
			}
		}
		if element.Name != "Row" {
			continue
		}
		row = indexOr(element.Attr("Index"), row+1)
		b.hidden.row = isTrue(element.Attr("Hidden"))
		column := 0
		for cell := range s.Children() {
			column = indexOr(cell.Attr("Index"), column+1)
			for data := range s.Children() {
				switch {
				case data.Name != "Data":
				case data.Attr("Type") == "Number":
					b.put(column-1, formats[cell.Attr("StyleID")].show(number(s.Text())))
				default:
					b.put(column-1, Cell{Text: s.Text()})
				}
			}
			across := indexOr(cell.Attr("MergeAcross"), 0)
			b.merge(area{top: row, bottom: row + indexOr(cell.Attr("MergeDown"), 0), left: column - 1, right: column - 1 + across})
			column += across
		}
		b.endRow(row, 0)
		s.Fail(b.err)
	}
}
