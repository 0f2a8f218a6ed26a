package table

import (
	"slices"

	"bursar/domain/fault"
	"bursar/domain/money"
	"bursar/domain/phrase"
)

// Report says how a file was read, for the person who answers for it.
type Report struct {
	Encoding string `json:"encoding,omitempty"` // of a text file
	// Headings are all that Options.Columns can choose.
	Headings []string         `json:"headings,omitempty"`
	Columns  []Taken          `json:"columns,omitempty"`
	Passed   []Passed         `json:"passed,omitempty"`
	Sheets   []SheetTotal     `json:"sheets,omitempty"`
	Notes    []phrase.Message `json:"notes,omitempty"`
}

// Taken is a column of the schema, with the heading under which it was read, or "".
type Taken struct {
	Key      Key         `json:"key"`
	Label    phrase.Text `json:"label,omitempty"`
	Heading  string      `json:"heading,omitempty"`
	Required bool        `json:"required,omitempty"`
}

// Passed is the rows that were passed over for one reason.
type Passed struct {
	Why    phrase.Text      `json:"why"`
	Count  int              `json:"count"`
	Places []phrase.Message `json:"places"` // the first few
}

// SheetTotal is the rows taken from a sheet, and the sum of its first column of amounts.
type SheetTotal struct {
	Name  string       `json:"name"`
	Rows  int          `json:"rows"`
	Total money.Amount `json:"total"`
}

// IsQuestion reports whether a refusal is one that Options can settle.
func IsQuestion(err error) bool {
	return slices.Contains([]string{"hidden_rows", "missing_column", "ambiguous_column", "ambiguous_amount", "ambiguous_date"}, fault.Code(err))
}

// Pass reports a row as passed over. It stays in Rows, so that a caller may pass
// rows while it ranges over them.
func (t *Table) Pass(row Row, why phrase.Text) {
	const placesKept = 5
	at := slices.IndexFunc(t.report.Passed, func(p Passed) bool { return p.Why == why })
	if at < 0 {
		at, t.report.Passed = len(t.report.Passed), append(t.report.Passed, Passed{Why: why})
	}
	passed := &t.report.Passed[at]
	if passed.Count++; passed.Count <= placesKept {
		passed.Places = append(passed.Places, row.Place())
	}
}

// Report says how the table was read.
func (t *Table) Report() Report { return t.report }

// Survey tells as much as it can of a file that Read refuses, so that a page can ask.
func Survey(data []byte, schema Schema, options Options) Report {
	if t, err := Read(data, schema, options); err == nil {
		return t.Report()
	}
	return Report{}
}
