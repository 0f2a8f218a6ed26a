package bankfile

import (
	"cmp"
	"regexp"
	"slices"

	"bursar/domain/fault"
	"bursar/domain/format/sheet"
	"bursar/domain/format/table"
)

// maxOtherRows bounds the rows of a sheet that are not lines, each of which is
// searched for labels.
const maxOtherRows = 60_000

// sorter tells a sheet's lines from what stands around and between them. A row
// with money in it is never passed over unless it says what it is.
type sorter struct {
	*table.Table
	day       table.Key
	finder    factFinder
	facts     []fact
	moreMemo  map[int]string // by a line's row: text that runs on in the rows under it
	notBooked int
	lastLine  int // its row; 0 once something else has come between
	finalLine int // the row of the last row that looks like a line
	seenLine  bool
	others    int
	err       error
}

func sortRows(t *table.Table, title []sheet.Row) (*sorter, error) {
	s := &sorter{Table: t, day: Day.key(), moreMemo: map[int]string{}}
	if !slices.ContainsFunc(t.Rows, func(row table.Row) bool { return !row.Blank(Day.key()) }) && t.Has(Time.key()) {
		s.day = Time.key()
	}
	for _, row := range title {
		facts, _ := s.finder.in(row)
		s.facts = append(s.facts, facts...)
	}
	s.finder.above = nil
	for _, row := range slices.Backward(t.Rows) {
		if s.isDated(row) {
			s.finalLine = row.Number
			break
		}
	}
	t.Keep(func(row table.Row) bool {
		if s.err != nil {
			return false
		}
		if s.isLine(row) {
			s.lastLine, s.seenLine, s.finder.above = row.Number, true, nil
			return true
		}
		if s.others++; s.others > maxOtherRows {
			s.err = fault.TooLarge("too_many_rows", "The sheet has more than 60,000 rows that are not lines of a statement.")
		}
		return false
	})
	return s, s.err
}

func (s *sorter) cell(row table.Row, field Field) sheet.Cell {
	return row.Cell(s.Position(field.key()))
}

// isDated looks at every column of dates, so that a line with one of them empty
// is refused and not passed over.
func (s *sorter) isDated(row table.Row) bool {
	return slices.ContainsFunc(s.Columns[s.day], func(position int) bool { return table.IsDate(row.Cell(position)) })
}

func (s *sorter) isLine(row table.Row) bool {
	if wordOf(row.Text(status.key())) == wordNotBooked {
		s.notBooked++
		return false
	}
	moves := func(field Field) bool { return hasMoney(s.cell(row, field)) }
	hasAmount := moves(Amount) || moves(In) || moves(Out)
	underLabels := s.finder.above != nil
	dated := s.isDated(row) && s.finder.above[s.Position(s.day)] == ""
	if s.isSubtotal(row) || s.takeBalance(row, dated, hasAmount) {
		return false
	}
	if dated && (hasAmount || !startsWithLabel(row)) {
		return true
	}
	if s.isHeader(row) {
		s.finder.above = nil
		return false
	}
	if !hasAmount && !moves(Balance) || underLabels || startsWithLabel(row) || labelOf(row.Text(s.day)) != "" {
		if facts, labelled := s.finder.in(*row.Row); labelled {
			s.facts, s.lastLine = append(s.facts, facts...), 0
			return false
		}
	}
	switch {
	case s.takeTotals(row):
	case hasAmount, moves(Balance):
		return true // and is refused for its date
	case s.lastLine != 0 && row.Number < s.finalLine && row.Blank(s.day) && row.Joined(Memo.key()) != "":
		if more := s.moreMemo[s.lastLine]; len(more) < sheet.MaxCellBytes {
			s.moreMemo[s.lastLine] = more + " " + row.Joined(Memo.key())
		}
		return false
	}
	s.lastLine = 0
	return false
}

// startsWithLabel looks past a first cell such as 合计.
func startsWithLabel(row table.Row) bool {
	for _, text := range row.Texts() {
		if text != "" && !table.IsTotal(text) {
			return labelOf(text) != "" || len(factsInText(text, row.Number)) > 0
		}
	}
	return false
}

// isSubtotal goes by the first text of the row, and not by what a payer may have
// written in a memo.
func (s *sorter) isSubtotal(row table.Row) bool {
	if !row.Blank(Name.key()) || !row.Blank(Account.key()) || !row.Blank(Serial.key()) && s.isDated(row) {
		return false
	}
	for position := range row.Len() {
		if text := row.Cell(position).Text; text != "" && (text[0] < '0' || text[0] > '9') && text[0] != '-' {
			return wordOf(text) == wordSubtotal
		}
	}
	return false
}

// takeBalance reads a row such as "Beginning Balance", whose value is under
// Balance. Some banks give that value as an amount.
func (s *sorter) takeBalance(row table.Row, dated, hasAmount bool) bool {
	value := s.cell(row, Balance)
	if atEdge := !s.seenLine || row.Number >= s.finalLine; atEdge && !s.Has(Balance.key()) {
		value = cmp.Or(s.cell(row, Amount), s.cell(row, In))
	}
	if hasAmount && dated {
		repeated := value.Text != "" && (value == s.cell(row, Amount) || value == s.cell(row, In))
		if !repeated || !row.Blank(Name.key()) || !row.Blank(Serial.key()) {
			return false
		}
	}
	if !table.IsAmount(value.Text) {
		return false
	}
	var labels []table.Key
	for _, text := range row.Texts() {
		if label := labelOf(text); label != "" {
			labels = append(labels, label)
		}
	}
	if labels = slices.Compact(labels); len(labels) != 1 || labels[0] != labelOpening && labels[0] != labelClosing {
		return false
	}
	s.facts = append(s.facts, fact{labels[0], value, row.Number})
	return true
}

// isHeader passes over the header of a further page, and refuses another table.
func (s *sorter) isHeader(row table.Row) bool {
	if sameCells(row.Texts(), s.Cells) {
		return true
	}
	other := known().columns.Header(row.Texts())
	if !isComplete(other) {
		return false
	}
	for _, field := range []Field{Amount, In, Out, Balance} {
		if other.Has(field.key()) && !slices.Contains(other.Columns[field.key()], s.Position(field.key())) && s.seenLine {
			s.err = fault.Invalid("second_table", "Another table with other columns starts here. Put it in a file of its own.").At(row.Place())
		}
	}
	return true
}

// takeTotals reads a row of sums under the columns of amounts.
func (s *sorter) takeTotals(row table.Row) bool {
	texts := slices.DeleteFunc(row.Texts(), func(text string) bool { return table.IsBlank(text) || table.IsAmount(text) })
	unlabelled := len(texts) == 0 && row.Number > s.finalLine && s.finalLine > 0 && row.Blank(Serial.key())
	if !unlabelled && (len(texts) == 0 || !totalLabel.MatchString(texts[0]) || !row.Blank(s.day) && row.Text(s.day) != texts[0] && len(texts) == 1) {
		return false
	}
	if len(texts) > 1 && row.Blank(s.day) && !row.Blank(Name.key()) && row.Text(Name.key()) != texts[0] {
		return false
	}
	for _, column := range []struct {
		field Field
		label table.Key
	}{{In, labelTotalIn}, {Out, labelTotalOut}, {Amount, labelTotalNet}} {
		if cell := s.cell(row, column.field); table.IsAmount(cell.Text) && len(texts) <= 2 {
			s.facts = append(s.facts, fact{column.label, cell, row.Number})
		}
	}
	return true
}

var totalLabel = regexp.MustCompile(`(?i)合 ?计|总 ?计|共计|汇总|合計|總計|^\W*(grand )?(totals?|sum)\b|^(ยอด)?รวม`)
