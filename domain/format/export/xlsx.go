package export

import (
	"errors"
	"fmt"
	"io"
	"regexp"
	"strconv"
	"strings"

	"github.com/xuri/excelize/v2"

	"bursar/domain/money"
)

// Excel's built-in number formats.
const (
	formatCount = 3  // #,##0
	formatMoney = 4  // #,##0.00
	formatText  = 49 // @
)

const (
	minColumnWidth = 10
	maxColumnWidth = 60
)

var notInSheetName = regexp.MustCompile(`[:\\/?*\[\]']`)

func (s Sheet) writeXLSX(w io.Writer) error {
	file := excelize.NewFile()
	err := s.fill(file)
	if err == nil {
		err = file.Write(w)
	}
	if err = errors.Join(err, file.Close()); err != nil {
		return fmt.Errorf("write XLSX: %w", err)
	}
	return nil
}

func (s Sheet) fill(file *excelize.File) error {
	name := file.GetSheetName(0)
	if wanted := strings.TrimSpace(notInSheetName.ReplaceAllString(s.Name, " ")); wanted != "" {
		wanted = fmt.Sprintf("%.*s", excelize.MaxSheetNameLength, wanted)
		if err := file.SetSheetName(name, wanted); err != nil {
			return err
		}
		name = wanted
	}
	styles := map[kind]int{}
	for k, format := range map[kind]int{kindText: formatText, kindMoney: formatMoney, kindCount: formatCount} {
		style, err := file.NewStyle(&excelize.Style{NumFmt: format})
		if err != nil {
			return err
		}
		styles[k] = style
	}
	stream, err := file.NewStreamWriter(name)
	if err != nil {
		return err
	}
	rows := s.all()
	for i, width := range columnWidths(rows) {
		if err := stream.SetColWidth(i+1, i+1, float64(width)); err != nil { //nolint:forbidigo // a width, not money
			return err
		}
	}
	for i, row := range rows {
		values := make([]any, len(row))
		for j, cell := range row {
			values[j] = excelize.Cell{StyleID: styles[cell.kind], Value: cell.value()}
		}
		if err := stream.SetRow("A"+strconv.Itoa(i+1), values); err != nil {
			return err
		}
	}
	return stream.Flush()
}

func (c Cell) value() any {
	switch c.kind {
	case kindMoney:
		// XLSX has no other kind of number. Up to 15 digits are written exactly,
		// and an amount has at most 13.
		return money.Amount(c.number).Decimal().InexactFloat64() //nolint:forbidigo // see above
	case kindCount:
		return c.number
	default:
		return c.text
	}
}

func columnWidths(rows [][]Cell) []int {
	var widths []int
	for _, row := range rows {
		for i, cell := range row {
			if i == len(widths) {
				widths = append(widths, minColumnWidth)
			}
			// Counting bytes leaves room for wide characters; the margin, for separators.
			widths[i] = min(max(widths[i], len(cell.text)+4), maxColumnWidth)
		}
	}
	return widths
}
