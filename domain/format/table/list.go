package table

import (
	"slices"

	"bursar/domain/fault"
	"bursar/domain/format/sheet"
	"bursar/domain/phrase"
)

// MaxEntries is the most rows that a list of any kind may have, all sheets together.
const MaxEntries = 200_000

// Read finds the schema's list in a file, on every sheet and in every block side by
// side, and checks the file's own totals. Rows are its entries: what else stands
// in the list is passed over, and is in the Report.
func Read(data []byte, schema Schema, options Options) (*Table, error) {
	t, err := read(data, schema, options)
	if err != nil {
		return nil, err
	}
	return t, nil
}

// Survey tells as much as it can of a file that Read refuses, so that a page can ask.
func Survey(data []byte, schema Schema, options Options) Report {
	t, _ := read(data, schema, options) // the refusal is Read's to give
	return t.Report()
}

// listReader is a list while it is being read.
type listReader struct {
	*Table
	names     Names
	pages     []page
	unread    []sheet.Sheet // that hold no such list
	nearest   *part         // the best header that lacks a column
	totals    []total
	bareTries int
}

// page is a sheet that holds some of the list.
type page struct {
	sheet.Sheet
	span
	sections []section
}

// span is a run of the table's rows.
type span struct{ from, to int }

// read returns the table as far as it came, even with an error.
func read(data []byte, schema Schema, options Options) (*Table, error) {
	l := &listReader{Table: newTable(&sheet.Book{}, options), names: schema.choose(options.Columns).Names()}
	l.schema = schema
	if err := schema.checkChoices(options.Columns); err != nil {
		return l.Table, err
	}
	book, err := sheet.Open(data, options.Encoding)
	if err != nil {
		return l.Table, err
	}
	l.book = book
	// What a person can answer comes first, since a total may depend on it.
	for _, step := range []func() error{
		l.findPages, l.sortRows, l.checkColumns, l.checkHidden, l.checkUnread, l.checkRepeats, l.checkAmounts, l.checkTotals,
	} {
		if err := step(); err != nil {
			return l.Table, err
		}
	}
	l.Keep(func(row Row) bool {
		left := row.Hidden && options.Hidden == LeaveOut
		if left {
			l.count(row, "Hidden rows, left out")
		}
		return !left
	})
	for at := range l.Rows {
		l.Rows[at].Index = at + 1
	}
	return l.Table, nil
}

func (l *listReader) checkColumns() error {
	for _, row := range l.Rows {
		for _, column := range l.schema {
			if row.part.differs(row, column.Key) {
				return errTwins(row.part.title(column.Key)).At(row.Place())
			}
		}
		if err := row.CheckWidth(); err != nil {
			return err
		}
	}
	for _, p := range l.parts {
		for _, column := range l.schema {
			if first, other := l.Title(column.Key), p.title(column.Key); column.Sum && p.Has(column.Key) && Fold(first) != Fold(other) {
				l.note("Amounts are taken from “{0}” in one place and from “{1}” in another.", first, other)
			}
		}
	}
	return nil
}

func (l *listReader) checkHidden() error {
	var hidden Passed
	for _, row := range l.Rows {
		if row.Hidden {
			hidden.add(row)
		}
	}
	switch {
	case hidden.Count == 0 || l.options.Hidden == LeaveOut:
		return nil
	case l.options.Hidden == Include:
		l.note("Hidden rows are included ({0}): {1}.", hidden.Count, hidden.Where())
		return nil
	}
	return fault.Invalid(codeHiddenRows, "The list has {0|hidden row|hidden rows}: {1}. Say whether to include them or leave them out.", hidden.Count, hidden.Where())
}

// checkAmounts refuses the whole list for an amount that can be read in two ways.
func (l *listReader) checkAmounts() error {
	var rounded Passed
	for _, row := range l.Rows {
		if row.Hidden && l.options.Hidden == LeaveOut {
			continue
		}
		for _, key := range l.sums {
			_, err := row.Amount(key)
			switch code := fault.Code(err); {
			case code == CodeAmbiguousAmount, code == codeRoundedAmount, code == codeMergedAmount:
				return err
			case err == nil && row.isRounded(key):
				rounded.add(row)
			}
		}
	}
	if rounded.Count > 0 {
		l.note("Amounts are rounded as the workbook shows them ({0}): {1}.", rounded.Count, rounded.Where())
	}
	return nil
}

func (t *Table) note(text phrase.Text, args ...any) {
	const maxNotes = 30
	said := phrase.Say(text, args...)
	if len(t.notes) < maxNotes && !slices.ContainsFunc(t.notes, func(note phrase.Message) bool { return note.String() == said.String() }) {
		t.notes = append(t.notes, said)
	}
}
