// Package table reads a list as people and banks really save it: in any format
// of package sheet, under titles, with its columns in any order and its amounts
// and dates spelled in any ordinary way. What is ambiguous is refused, and every
// refusal names the row and the column.
//
// Read is all that a simple list needs. Names.Headers and New are its parts, for
// a reader that must also understand what stands around the table.
package table

import (
	"slices"
	"strings"

	"bursar/domain/fault"
	"bursar/domain/phrase"
	"bursar/domain/sheet"
)

// Table is the rows under a header. It is not for concurrent use.
type Table struct {
	Header
	Rows []Row
	// Hints may be set before the first date is read.
	Hints DateHints

	book    *sheet.Book
	sheet   string // its name, where the book has several
	width   int    // of a CSV header
	options Options
	report  Report
	best    map[Key]int
	marks   map[Key]DecimalMark
	orders  map[Key]DateOrder
}

// Read finds the schema's table in a file. Its rows leave out blank ones,
// repeated headers, a row of units and totals.
func Read(data []byte, schema Schema, options Options) (*Table, error) {
	book, err := sheet.Open(data, options.Encoding)
	if err != nil {
		return nil, err
	}
	names := schema.Names()
	var found *Table
	var nearest Header
	for _, s := range book.Sheets {
		headers := names.Headers(s.Rows)
		at := slices.IndexFunc(headers, func(h Header) bool { return schema.missing(h) == nil })
		switch {
		case at >= 0 && found != nil:
			return nil, fault.Invalid("ambiguous_sheet", "The sheets “{0}” and “{1}” both hold such a list. Keep only one.", found.sheet, s.Name)
		case at >= 0:
			found = New(book, s, headers[at], options)
		case len(headers) > 0 && headers[0].named() > nearest.named():
			nearest = headers[0]
		}
	}
	if found == nil {
		lacking := schema.missing(nearest)
		if lacking == nil {
			lacking = &schema[0]
		}
		return nil, fault.Invalid("missing_column", "The file has no column headed “{0}”.", strings.Join(lacking.Names[:min(3, len(lacking.Names))], "” / “"))
	}
	found.dropFurniture(names)
	for _, column := range schema {
		if err := found.CheckDistinct(column.Key); err != nil {
			return nil, err
		}
	}
	for at, row := range found.Rows {
		found.Rows[at].Index = at + 1
		if err := row.CheckWidth(); err != nil {
			return nil, err
		}
	}
	return found, nil
}

func (s Schema) missing(header Header) *Column {
	for at, column := range s {
		if column.Required && !header.Has(column.Key) {
			return &s[at]
		}
	}
	return nil
}

// New returns every row of a sheet that stands under the header.
func New(book *sheet.Book, s sheet.Sheet, header Header, options Options) *Table {
	t := &Table{Header: header, book: book, options: options, marks: map[Key]DecimalMark{}, orders: map[Key]DateOrder{}}
	if len(book.Sheets) > 1 {
		t.sheet = s.Name
	}
	for _, row := range s.Rows[header.At : header.At+header.Height] {
		t.width = max(t.width, row.Width)
	}
	body := s.Rows[header.At+header.Height:]
	t.Rows = make([]Row, len(body))
	for at := range body {
		t.Rows[at] = Row{Row: &body[at], table: t}
	}
	t.Keep(func(Row) bool { return true })
	return t
}

// Keep drops the other rows, so that they have no say in how a column is read.
func (t *Table) Keep(wanted func(Row) bool) {
	t.Rows = slices.DeleteFunc(t.Rows, func(row Row) bool { return !wanted(row) })
	t.best = map[Key]int{}
	for key, positions := range t.Columns {
		filled := slices.IndexFunc(positions, func(position int) bool {
			return slices.ContainsFunc(t.Rows, func(row Row) bool { return !IsBlank(row.Cell(position).Text) })
		})
		if len(positions) > 0 {
			t.best[key] = positions[max(filled, 0)]
		}
	}
	clear(t.marks)
	clear(t.orders)
}

// Position returns the place of the column that is read for key, or -1.
func (t *Table) Position(key Key) int {
	if position, ok := t.best[key]; ok {
		return position
	}
	return -1
}

// Title returns the header of the column that is read for key, or else its letter.
func (t *Table) Title(key Key) string {
	position := t.Position(key)
	if position < 0 {
		return string(key)
	}
	if position < len(t.Cells) && t.Cells[position] != "" {
		return t.Cells[position]
	}
	letter := string(rune('A' + position%26))
	if position >= 26 {
		return string(rune('A'+position/26-1)) + letter
	}
	return letter
}

// CheckDistinct refuses two columns of one name that hold different values.
func (t *Table) CheckDistinct(key Key) error {
	if !t.twins[key] {
		return nil
	}
	first, second := t.Columns[key][0], t.Columns[key][1]
	for _, row := range t.Rows {
		if a, b := row.Cell(first).Text, row.Cell(second).Text; a != b && !IsBlank(b) && t.Position(key) == first {
			return fault.Invalid("ambiguous_column", "Two columns are headed “{0}” and hold different values. Remove or rename one.", t.Title(key))
		}
	}
	return nil
}

var totalWords = []string{"合计", "总计", "小计", "共计", "合計", "總計", "total", "totals", "subtotal", "grandtotal", "sum", "รวม", "ยอดรวม", "รวมทั้งสิ้น", "รวมทั้งหมด"}

// IsTotal reports whether text is the label of a row of totals.
func IsTotal(text string) bool {
	return len(text) < longestNameBytes/4 && !hasDigit(text) && slices.Contains(totalWords, Fold(text))
}

func (t *Table) dropFurniture(names Names) {
	first := true
	t.Keep(func(row Row) bool {
		cells := slices.DeleteFunc(row.Texts(), IsBlank)
		units := first && !slices.ContainsFunc(cells, func(cell string) bool {
			return bracketed.FindString(cell) != cell && Currency(cell) == "" && names.Key(cell) == ""
		})
		first = false
		return len(cells) > 0 && !units && !IsTotal(cells[0]) && !slices.Equal(row.Texts(), t.Cells)
	})
}

func (t *Table) place(row int) phrase.Message {
	if t.sheet != "" {
		return phrase.Say("Sheet “{0}”, row {1}", t.sheet, row)
	}
	return phrase.Say("Row {0}", row)
}
