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

	"bursar/domain/fault"
	"bursar/domain/format/sheet"
	"bursar/domain/phrase"
)

// Table is the rows under a header. It is not for concurrent use.
type Table struct {
	// Header is the first, where a list has several.
	Header
	Rows []Row
	// Hints may be set before the first date is read.
	Hints DateHints

	book    *sheet.Book
	options Options
	parts   []*part
	marks   map[Key]DecimalMark
	orders  map[Key]DateOrder

	// The rest is set only by Read.
	schema            Schema
	sums, identifiers []Key
	identified        bool // otherwise all the columns are identifiers
	headings          []string
	passed            []Passed
	passedRows        map[int]bool // by Index
	notes             []phrase.Message
}

// part is the rows under one header: a list may go on over sheets, pages and
// blocks side by side, each with columns of its own.
type part struct {
	Header
	sheet    string // its name, where the book has several
	from, to int    // its columns
	hidden   []int
	width    int      // of a CSV header
	units    []string // the row under the header, if it gives them
	best     map[Key]int
	scale    map[Key]int32
}

func newTable(book *sheet.Book, options Options) *Table {
	return &Table{book: book, options: options, marks: map[Key]DecimalMark{}, orders: map[Key]DateOrder{}, passedRows: map[int]bool{}}
}

func newPart(book *sheet.Book, s sheet.Sheet, header Header) *part {
	p := &part{Header: header, to: sheet.MaxColumns, hidden: s.HiddenColumns}
	if len(book.Sheets) > 1 {
		p.sheet = s.Name
	}
	for _, row := range s.Rows[header.At : header.At+header.Height] {
		p.width = max(p.width, row.Width)
	}
	return p
}

// New returns every row of a sheet that stands under the header.
func New(book *sheet.Book, s sheet.Sheet, header Header, options Options) *Table {
	t := newTable(book, options)
	t.parts = []*part{newPart(book, s, header)}
	t.Header = header
	body := s.Rows[header.At+header.Height:]
	t.Rows = make([]Row, len(body))
	for at := range body {
		t.Rows[at] = Row{Row: &body[at], Index: at + 1, table: t, part: t.parts[0]}
	}
	t.Keep(func(Row) bool { return true })
	return t
}

// Keep drops the other rows, so that they have no say in how a column is read.
func (t *Table) Keep(wanted func(Row) bool) {
	t.Rows = slices.DeleteFunc(t.Rows, func(row Row) bool { return !wanted(row) })
	if t.schema == nil {
		t.parts[0].Header = t.Header // its reader may have changed it
		t.parts[0].pickColumns(t.Rows)
	} else {
		t.Header = t.parts[0].Header
	}
	clear(t.marks)
	clear(t.orders)
}

// pickColumns takes for each key the best name that has any values under it.
func (p *part) pickColumns(rows []Row) {
	p.best = map[Key]int{}
	for key, positions := range p.Columns {
		filled := slices.IndexFunc(positions, func(position int) bool {
			return slices.ContainsFunc(rows, func(row Row) bool { return !IsBlank(row.Cell(position).Text) })
		})
		if len(positions) > 0 {
			p.best[key] = positions[max(filled, 0)]
		}
	}
}

// partWith returns the first part that has a column for key, or else the first.
func (t *Table) partWith(key Key) *part {
	return t.parts[max(0, slices.IndexFunc(t.parts, func(p *part) bool { return p.position(key) >= 0 }))]
}

// Position returns the place of the column that is read for key, or -1. In a list
// it may be elsewhere under a later header.
func (t *Table) Position(key Key) int { return t.partWith(key).position(key) }

func (p *part) position(key Key) int {
	if position, ok := p.best[key]; ok {
		return position
	}
	return -1
}

// Title returns the header of the column that is read for key, or else its letter.
func (t *Table) Title(key Key) string { return t.partWith(key).title(key) }

func (p *part) title(key Key) string {
	position := p.position(key)
	if position < 0 {
		return string(key)
	}
	if position < len(p.Cells) && p.Cells[position] != "" {
		return p.Cells[position]
	}
	return letter(position)
}

func letter(position int) string {
	last := string(rune('A' + position%26))
	if position >= 26 {
		return string(rune('A'+position/26-1)) + last
	}
	return last
}

// CheckDistinct refuses two columns of one name that hold different values.
func (t *Table) CheckDistinct(key Key) error {
	for _, row := range t.Rows {
		if row.part.differs(row, key) {
			return errTwins(row.part.title(key))
		}
	}
	return nil
}

func (p *part) differs(row Row, key Key) bool {
	if !p.twins[key] || p.position(key) != p.Columns[key][0] {
		return false
	}
	other := row.Cell(p.Columns[key][1]).Text
	return other != row.cell(key).Text && !IsBlank(other)
}

func errTwins(title string) *fault.Error {
	return fault.Invalid(codeAmbiguousColumn, "Two columns are headed “{0}” and hold different values. Remove or rename one.", title)
}

func (p *part) place(row int) phrase.Message {
	if p.sheet != "" {
		return phrase.Say("Sheet “{0}”, row {1}", p.sheet, row)
	}
	return phrase.Say("Row {0}", row)
}
