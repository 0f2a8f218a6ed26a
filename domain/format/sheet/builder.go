package sheet

import (
	"slices"
	"strings"

	"github.com/shopspring/decimal"

	"bursar/domain/fault"
	"bursar/domain/format/charset"
)

// builder packs the cells that a format's reader finds, and holds the limits.
// After a fault it takes nothing more.
type builder struct {
	book    Book
	strings []string // that a workbook's cells refer to
	rows    []Row
	text    []byte
	ends    []uint32
	merges  []area // of the current sheet
	hidden  struct {
		row     bool
		columns [MaxColumns]bool
	}
	count     struct{ rows, sheets, bytes, merges int }
	fileBytes int
	err       error
}

func (b *builder) fail(err error) {
	if b.err == nil {
		b.err = err
	}
}

// put sets a cell of the current row. Cells must come from left to right.
func (b *builder) put(column int, cell Cell) {
	if len(cell.Text) > MaxCellBytes {
		b.fail(fault.TooLarge("cell_too_long", "A cell is longer than {0} KB.", MaxCellBytes>>10))
		return
	}
	if b.spend(len(cell.Text) + len(cell.Shown)); b.err != nil {
		return
	}
	text := charset.Clean(cell.Text)
	switch {
	case text == "":
		return
	case column >= MaxColumns:
		b.fail(fault.TooLarge("too_many_columns", "The file has more than {0} columns.", MaxColumns))
		return
	case column < len(b.ends):
		b.fail(errDamaged)
		return
	}
	for len(b.ends) < column {
		b.ends = append(b.ends, uint32(len(b.text)))
	}
	b.text = append(b.text, text...)
	if cell.Shown != "" {
		b.text = append(append(b.text, beforeShown...), cell.Shown...)
	}
	end := uint32(len(b.text))
	if cell.Numeric {
		end |= numericBit
	}
	b.ends = append(b.ends, end)
}

func (b *builder) endRow(number, width int) {
	if len(b.ends) == 0 || b.err != nil {
		return
	}
	b.rows = append(b.rows, Row{Number: number, Width: width, Hidden: b.hidden.row, text: string(b.text), ends: slices.Clone(b.ends)})
	b.spend(4 * len(b.ends))
	b.text, b.ends = b.text[:0], b.ends[:0]
	if b.count.rows++; b.count.rows > MaxRows {
		b.fail(fault.TooLarge("too_many_lines", "The file has more than 500,000 lines. Export a shorter period."))
	}
}

func (b *builder) share(text string) {
	const stringHeaderBytes = 16
	b.strings = append(b.strings, text)
	b.spend(len(text) + stringHeaderBytes)
}

// spend holds the text to what a real file of this size and length could have,
// since a workbook can repeat one long cell in every row for a few bytes.
func (b *builder) spend(bytes int) {
	const free, perFileByte, perRow = 16 << 20, 16, 1 << 10
	if b.count.bytes += bytes; b.count.bytes > min(MaxTextBytes, free+perFileByte*b.fileBytes+perRow*b.count.rows) {
		b.fail(errUnpacksTooLarge)
	}
}

func (b *builder) hideColumns(first, last int) {
	for column := max(first, 0); column <= min(last, MaxColumns-1); column++ {
		b.hidden.columns[column] = true
	}
}

func (b *builder) endSheet(name string) {
	if b.spread(); len(b.rows) > 0 {
		sheet := Sheet{Name: charset.Clean(name), Rows: b.rows}
		for column, hidden := range b.hidden.columns {
			if hidden {
				sheet.HiddenColumns = append(sheet.HiddenColumns, column)
			}
		}
		b.book.Sheets = append(b.book.Sheets, sheet)
	}
	b.nextSheet()
}

func (b *builder) endHiddenSheet(name string, hasCells bool) {
	if hasCells {
		b.book.HiddenSheets = append(b.book.HiddenSheets, charset.Clean(name))
	}
	b.nextSheet()
}

func (b *builder) nextSheet() {
	b.rows, b.merges, b.text, b.ends = nil, nil, b.text[:0], b.ends[:0]
	clear(b.hidden.columns[:])
	if b.count.sheets++; b.count.sheets > MaxSheets {
		b.fail(fault.TooLarge("too_many_sheets", "The workbook has more than {0} sheets.", MaxSheets))
	}
}

func (b *builder) finish(format Format) (*Book, error) {
	if b.err != nil {
		return nil, b.err
	}
	if len(b.book.Sheets) == 0 {
		return nil, fault.Invalid("empty_file", "The file is empty.")
	}
	b.book.Format = format
	return &b.book, nil
}

var errUnpacksTooLarge = fault.TooLarge("unpacks_too_large", "The file unpacks to far more than a real list would. Export a shorter period.")

// Digits is how many digits of a number a spreadsheet program keeps.
const Digits = 15

// number returns a stored number as a spreadsheet shows it: 1234.5599999999999
// is 1234.56. A whole number that is written out is kept digit for digit.
func number(stored string) Cell {
	stored = strings.TrimSpace(stored)
	plain := strings.Trim(stored, "-.0123456789") == "" && !strings.ContainsAny(stored, "eE")
	if plain && (len(stored) <= Digits || !strings.Contains(stored, ".")) {
		return Cell{Text: strings.TrimSuffix(stored, ".0"), Numeric: true}
	}
	const longest = 64
	if len(stored) > longest {
		return Cell{Text: stored}
	}
	value, err := decimal.NewFromString(stored)
	if err != nil || value.Exponent() > longest || value.Exponent() < -longest {
		return Cell{Text: stored}
	}
	places := Digits - int32(value.NumDigits()) - value.Exponent()
	return Cell{Text: value.Round(places).String(), Numeric: true}
}
