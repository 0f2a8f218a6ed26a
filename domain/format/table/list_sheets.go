package table

import (
	"regexp"
	"slices"

	"bursar/domain/fault"
	"bursar/domain/format/sheet"
	"bursar/domain/phrase"
)

func (l *listReader) findPages() error {
	for _, name := range l.options.Sheets {
		if !slices.ContainsFunc(l.book.Sheets, func(s sheet.Sheet) bool { return s.Name == name }) {
			return fault.Invalid(codeMissingSheet, "The file has no sheet “{0}”.", name)
		}
	}
	for _, name := range l.book.HiddenSheets {
		l.note("The hidden sheet “{0}” was not read.", name)
	}
	for _, s := range l.book.Sheets {
		if len(l.options.Sheets) > 0 && !slices.Contains(l.options.Sheets, s.Name) {
			l.note("Sheet “{0}” was not chosen, and was not read.", s.Name)
			continue
		}
		head := l.findHeader(s)
		if l.schema.missing(head.Header) != nil || head.named() == 0 {
			l.unread = append(l.unread, s)
			if l.nearest == nil || head.named() > l.nearest.named() {
				l.nearest = head
			}
			continue
		}
		l.pages = append(l.pages, page{Sheet: s, sections: l.sections(s, head)})
	}
	// Where no column of amounts is required, a sheet with none is still not of a list that has one.
	hasAmounts := func(p page) bool {
		return slices.ContainsFunc(l.schema, func(c Column) bool { return c.Sum && p.sections[0].parts[0].Has(c.Key) })
	}
	if slices.ContainsFunc(l.pages, hasAmounts) {
		for _, p := range l.pages {
			if !hasAmounts(p) {
				l.unread = append(l.unread, p.Sheet)
			}
		}
		l.pages = slices.DeleteFunc(l.pages, func(p page) bool { return !hasAmounts(p) })
	}
	if len(l.pages) > 0 {
		return nil
	}
	if l.nearest == nil {
		l.nearest = &part{}
	}
	l.parts = []*part{l.nearest}
	l.nearest.pickColumns(nil)
	return l.errMissing(l.nearest)
}

func (l *listReader) errMissing(head *part) *fault.Error {
	lacking := l.schema.missing(head.Header)
	if lacking == nil {
		lacking = &l.schema[max(0, slices.IndexFunc(l.schema, func(c Column) bool { return c.Sum }))]
	}
	l.offer(head)
	if hidden := l.names.Header(head.Cells).Columns[lacking.Key]; len(hidden) > 0 && slices.Contains(head.hidden, hidden[0]) {
		return fault.Invalid(codeMissingColumn, "The column “{0}” is hidden. Choose it, or another, if it is meant.", head.Cells[hidden[0]])
	}
	if chosen := l.options.Columns[lacking.Key]; chosen != "" && chosen != NoColumn {
		return fault.Invalid(codeMissingColumn, "The file has no column headed “{0}”.", chosen)
	}
	return MissingColumn(lacking.Label)
}

// MissingColumn asks which column holds what the label names.
func MissingColumn(label phrase.Text) *fault.Error {
	return fault.Invalid(codeMissingColumn, "No column of the file was recognised as “{0}”.", phrase.Say(label))
}

// checkUnread refuses a sheet that lacks a column but lists other people, since a
// wing would be left out. A sheet of attendance has the same people, and is no loss.
func (l *listReader) checkUnread() error {
	listed := map[string]bool{}
	for _, row := range l.Rows {
		listed[row.identity()] = true
	}
	for _, s := range l.unread {
		head, known, strangers := l.findHeader(s), 0, 0
		for _, row := range l.body(s, head) {
			switch {
			case listed[row.identity()]:
				known++
			case l.identified && row.isNumbered():
				strangers++
			}
		}
		if strangers > 0 && known == 0 {
			return l.errMissing(head).At(head.place(s.Rows[head.At].Number))
		}
		l.note("Sheet “{0}” holds no such list, and was not read.", s.Name)
	}
	return nil
}

// body returns the rows under a header that is not of the list.
func (l *listReader) body(s sheet.Sheet, head *part) []Row {
	var rows []Row
	for at := head.At + head.Height; at < len(s.Rows); at++ {
		rows = append(rows, Row{Row: &s.Rows[at], table: l.Table, part: head})
	}
	head.pickColumns(rows)
	return rows
}

// checkRepeats refuses a sheet that is mostly on other sheets too, as a summary or
// last month's copy is, unless a person has chosen the sheets.
func (l *listReader) checkRepeats() error {
	if len(l.pages) < 2 || len(l.options.Sheets) > 0 {
		return nil
	}
	first := map[string]Row{}
	for _, row := range l.Rows {
		if _, seen := first[row.identity()]; !seen {
			first[row.identity()] = row
		}
	}
	shared := map[string]int{}
	seenAgain := map[string]bool{}
	for _, row := range l.Rows {
		id := row.identity()
		earlier := first[id]
		if id == "" || earlier.Sheet() == row.Sheet() {
			continue
		}
		shared[row.Sheet()]++
		if !seenAgain[id] {
			seenAgain[id] = true
			shared[earlier.Sheet()]++
		}
		if slices.ContainsFunc(l.pages, func(p page) bool {
			return (p.Name == row.Sheet() || p.Name == earlier.Sheet()) && 2*shared[p.Name] > p.to-p.from
		}) {
			return fault.Invalid(codeAmbiguousSheet, "The sheets “{0}” and “{1}” repeat each other ({2}; {3}). Choose the sheets to read.",
				earlier.Sheet(), row.Sheet(), earlier.Place(), row.Place())
		}
	}
	return nil
}

var summaryName = regexp.MustCompile(`(?i)汇总|总表|合计|summary|total`)

// summaryTotals returns the totals of a sheet that sums up the others by wing: they
// are all that shows a wing's sheet to be missing.
func (l *listReader) summaryTotals() (totals []total) {
	if len(l.options.Sheets) > 0 {
		return nil
	}
	for _, s := range l.unread {
		rows := l.body(s, l.findHeader(s))
		namesPage := func(row Row) bool {
			return slices.ContainsFunc(l.pages, func(p page) bool { return slices.Contains(row.Texts(), p.Name) })
		}
		if !summaryName.MatchString(s.Name) && !slices.ContainsFunc(rows, namesPage) {
			continue
		}
		for _, row := range slices.Backward(rows) {
			if !slices.ContainsFunc(row.Texts(), IsTotal) {
				continue
			}
			row.part.scale, _ = l.scales(row.part, statedUnit(s.Rows[:row.part.At])) // an unknown unit fails the check
			all := span{0, len(l.Rows)}
			found := total{row: row, level: grand, page: all, section: all, block: all, at: all.to}
			for _, key := range l.sums {
				if row.part.Has(key) && Fold(row.part.title(key)) == Fold(l.Title(key)) && IsAmount(row.Text(key)) {
					found.keys = append(found.keys, key)
				}
			}
			totals = append(totals, found)
			break
		}
	}
	return totals
}
