package bankfile

import (
	"regexp"
	"strings"

	"golang.org/x/text/width"

	"bursar/domain/fault"
	"bursar/domain/format/sheet"
	"bursar/domain/format/table"
	"bursar/domain/phrase"
)

const otherUnits = `(?:[十百千]?[万萬]|[亿億百千])[美港欧]?元?|分|角|(?:in )?(?:thousands?|millions?)\b|'?000s?\b|พันบาท|ล้านบาท`

var (
	statedUnit    = regexp.MustCompile(`(?i)(?:(?:[单單]位|\bunits?|หน่วย)[ :为]*\(?|\bamounts? (?:are )?in |\( ?)(?:人民币|RMB|CNY)? ?\(?(` + otherUnits + `)(?:$|[ ),;.。/])`)
	unitInHeading = regexp.MustCompile(`(?:[十百千]?[万萬]|[亿億百千])元`)
)

// checkUnit refuses amounts that the file says are not in the currency's own unit. A
// bank books to the fen, so a table in ten thousands is a summary, and may be rounded.
func checkUnit(s sheet.Sheet, header table.Header, lines []table.Row) error {
	for _, field := range []Field{Amount, In, Out, Balance} {
		for _, position := range header.Columns[field.key()] {
			if unit := unitInHeading.FindString(cellAt(header.Cells, position)); unit != "" {
				return otherUnit(s.Rows[header.At].Number, unit)
			}
		}
	}
	for _, row := range s.Rows {
		if len(lines) > 0 && lines[0].Number == row.Number {
			lines = lines[1:] // what a payer writes states no unit
			continue
		}
		if found := statedUnit.FindStringSubmatch(width.Fold.String(strings.Join(row.Texts(), " "))); found != nil {
			return otherUnit(row.Number, found[1])
		}
	}
	return nil
}

// checkHeadings spares a clerk the mapping of a table whose headings are unknown only for their unit.
func checkHeadings(row int, cells []string) error {
	for _, cell := range cells {
		if unit := unitInHeading.FindString(cell); unit != "" && isMoney(known().columns.Key(strings.Replace(cell, unit, "元", 1))) {
			return otherUnit(row, unit)
		}
	}
	return nil
}

func otherUnit(row int, unit string) error {
	return fault.Invalid("other_unit", "The amounts are stated in “{0}”. Export the statement with its amounts in full.", unit).At(phrase.Say("Row {0}", row))
}
