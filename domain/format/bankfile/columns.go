package bankfile

import (
	"slices"
	"strings"
	"unicode"

	"bursar/domain/calendar"
	"bursar/domain/fault"
	"bursar/domain/format/sheet"
	"bursar/domain/format/table"
)

// isComplete reports whether a header has the columns that a line needs.
func isComplete(h table.Header) bool {
	return (h.Has(Day.key()) || h.Has(Time.key())) && (h.Has(Amount.key()) || h.Has(In.key()) || h.Has(Out.key()))
}

// recognise finds a header whose names are known.
func recognise(s sheet.Sheet) (table.Header, bool) {
	rows := s.Rows
	for _, header := range known().columns.Headers(rows) {
		if header = preferVisible(header, s.HiddenColumns); isComplete(header) {
			dropAnnotations(header)
			return header, !hidesOtherSide(header, rows[header.At+header.Height:])
		}
	}
	return table.Header{}, false
}

// preferVisible leaves out a hidden column where a visible one may mean the same. Amounts
// are read from one only beside the visible other side, so that no line is lost.
func preferVisible(h table.Header, hidden []int) table.Header {
	if len(hidden) == 0 {
		return h
	}
	shows := func(key table.Key) bool {
		return slices.ContainsFunc(h.Columns[key], func(position int) bool { return !slices.Contains(hidden, position) })
	}
	cells := slices.Clone(h.Cells)
	for key, positions := range h.Columns {
		side := key == In.key() || key == Out.key()
		dropped := shows(key) && key != Memo.key() || key == Amount.key() || side && !shows(In.key()) && !shows(Out.key())
		for _, position := range positions {
			if dropped && slices.Contains(hidden, position) {
				cells[position] = ""
			}
		}
	}
	visible := known().columns.Header(cells)
	visible.At, visible.Height, visible.Cells = h.At, h.Height, h.Cells
	return visible
}

// dropAnnotations leaves out a column such as "Remarks" beside the bank's own
// 摘要. A bank heads its columns in one language, so someone added it, and what
// they wrote must not decide whose money a line is.
func dropAnnotations(h table.Header) {
	english := func(position int) bool {
		return !strings.ContainsFunc(h.Cells[position], func(r rune) bool { return r > unicode.MaxLatin1 })
	}
	if banks := slices.DeleteFunc(slices.Clone(h.Columns[Memo.key()]), english); len(banks) > 0 {
		h.Columns[Memo.key()] = banks
	}
}

// hidesOtherSide reports whether only one of money in and money out has a known
// name, while a column without one has amounts where that one has none.
func hidesOtherSide(h table.Header, rows []sheet.Row) bool {
	side := slices.Concat(h.Columns[In.key()], h.Columns[Out.key()])
	if len(side) == 0 || h.Has(In.key()) && h.Has(Out.key()) {
		return false
	}
	for position, name := range h.Cells {
		if key := known().columns.Key(name); key != "" && key != Amount.key() {
			continue
		}
		alone, beside := 0, 0
		for _, row := range rows {
			if !hasMoney(row.Cell(position)) {
				continue
			}
			if hasMoney(row.Cell(side[0])) {
				beside++
			} else {
				alone++
			}
		}
		if alone > 0 && beside <= 1 { // a row of totals has both
			return true
		}
	}
	return false
}

func hasMoney(cell sheet.Cell) bool {
	return table.IsAmount(cell.Text) && slices.ContainsFunc([]byte(cell.Text), func(b byte) bool { return b >= '1' && b <= '9' })
}

// Check refuses a mapping by which no line could be read.
func (m Mapping) Check() error {
	for at, field := range m.Columns {
		if field != "" && field != Memo && slices.Contains(m.Columns[:at], field) {
			return fault.Invalid("invalid_mapping", "Only one column can be “{0}”.", field)
		}
	}
	if !isComplete(m.header()) {
		return fault.Invalid("invalid_mapping", "Choose the column of the date, and that of the amount or those of money in and money out.")
	}
	return nil
}

func (m Mapping) header() table.Header {
	header := table.Header{Cells: m.Header, Columns: map[table.Key][]int{}}
	for position, field := range m.Columns {
		if slices.Contains(Fields(), field) {
			header.Columns[field.key()] = append(header.Columns[field.key()], position)
		}
	}
	return header
}

// find returns the row that has the mapping's header.
func (m Mapping) find(rows []sheet.Row) (table.Header, bool) {
	for at, row := range rows[:min(len(rows), table.MaxTitleRows+1)] {
		if len(m.Header) > 0 && sameCells(row.Texts(), m.Header) {
			header := m.header()
			header.At, header.Height = at, 1
			return header, true
		}
	}
	return table.Header{}, false
}

// fitsBare reports whether the mapping is for a table with no header, and the
// rows are one.
func (m Mapping) fitsBare(rows []sheet.Row) bool {
	return len(m.Header) == 0 && isLineLike(rows[0]) && widthOf(rows) <= len(m.Columns)
}

func sameCells(a, b []string) bool {
	for position := range max(len(a), len(b)) {
		if table.Fold(cellAt(a, position)) != table.Fold(cellAt(b, position)) {
			return false
		}
	}
	return true
}

func cellAt(cells []string, position int) string {
	if position < len(cells) {
		return cells[position]
	}
	return ""
}

func isLineLike(row sheet.Row) bool {
	dates, numbers := 0, 0
	for position := range row.Len() {
		if cell := row.Cell(position); table.IsDate(cell) {
			dates++
		} else if table.IsAmount(cell.Text) {
			numbers++
		}
	}
	return dates > 0 && dates+numbers > 1
}

func widthOf(rows []sheet.Row) (width int) {
	for _, row := range rows {
		width = max(width, row.Len())
	}
	return width
}

const maxCandidates, maxSamples = 5, 5

// unknownColumns offers the rows that have no values and stand over a row with
// a date and a number.
func unknownColumns(book *sheet.Book, sheets []unmerged, options table.Options) error {
	var candidates []Candidate
	for _, s := range sheets {
		if isLineLike(s.Rows[0]) {
			candidates = append(candidates, candidate(0, nil, s.Rows, book.From1904))
		}
		proven, _ := prove(book, s, options)
		for _, at := range possibleHeaders(s.Rows) {
			c := candidate(s.Rows[at].Number, s.Rows[at].Texts(), s.Rows[at+1:], book.From1904)
			if proven.header.Height > 0 && proven.header.At == at {
				c.Mapping.suggest(proven.header)
			}
			candidates = append(candidates, c)
		}
	}
	if len(candidates) == 0 {
		return errNotAStatement
	}
	filled := func(c Candidate) int {
		if c.Row == 0 {
			return len(c.Mapping.Columns)
		}
		return len(slices.DeleteFunc(slices.Clone(c.Mapping.Header), table.IsBlank))
	}
	slices.SortStableFunc(candidates, func(a, b Candidate) int { return filled(b) - filled(a) })
	if err := checkHeadings(candidates[0].Row, candidates[0].Mapping.Header); err != nil {
		return err
	}
	return &UnknownColumnsError{
		Candidates: candidates[:min(len(candidates), maxCandidates)],
		refusal:    fault.Invalid(CodeUnknownColumns, "Bursar cannot tell which columns hold the date and the amounts. Say once, under “Say how to read it”, what each column is."),
	}
}

func candidate(number int, header []string, below []sheet.Row, from1904 bool) Candidate {
	width := max(len(header), widthOf(below))
	c := Candidate{Row: number, Mapping: Mapping{Header: header, Columns: make([]Field, width)}}
	c.Mapping.suggest(known().columns.Header(header))
	c.Samples = samples(below[:min(len(below), maxSamples)], width, from1904)
	return c
}

func possibleHeaders(rows []sheet.Row) (places []int) {
	for at, row := range rows[:min(len(rows)-1, table.MaxTitleRows+1)] {
		if below := rows[at+1:]; row.Len() > 1 && !isLineLike(row) && slices.ContainsFunc(below[:min(len(below), 2)], isLineLike) {
			places = append(places, at)
		}
	}
	return places
}

// suggest fills the mapping in with a header's columns.
func (m Mapping) suggest(header table.Header) {
	clear(m.Columns)
	for key, positions := range header.Columns {
		if field := Field(key); slices.Contains(Fields(), field) {
			if field != Memo {
				positions = positions[:1]
			}
			for _, position := range positions {
				m.Columns[position] = field
			}
		}
	}
}

// samples shows a column of day numbers as dates, with each number beside it, since it could be an amount.
func samples(rows []sheet.Row, width int, from1904 bool) (texts [][]string) {
	for _, row := range rows {
		texts = append(texts, append(row.Texts(), make([]string, width-row.Len())...))
	}
	for column := range width {
		day := func(row sheet.Row) calendar.Day { return table.NumberedDay(row.Cell(column), from1904) }
		if slices.ContainsFunc(rows, func(row sheet.Row) bool { return row.Cell(column).Numeric && day(row) == 0 }) {
			continue
		}
		for at, row := range rows {
			if day(row) != 0 {
				texts[at][column] = day(row).String() + " (" + texts[at][column] + ")"
			}
		}
	}
	return texts
}
