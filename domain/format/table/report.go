package table

import (
	"cmp"
	"slices"
	"strings"

	"bursar/domain/fault"
	"bursar/domain/money"
	"bursar/domain/phrase"
)

// Report says how a file was read, for the person who answers for it.
type Report struct {
	Encoding string `json:"encoding,omitempty"` // of a text file
	// Headings are all that Options.Columns can choose.
	Headings []string `json:"headings,omitempty"`
	// Choosable are all that Options.Sheets can choose.
	Choosable []string         `json:"sheet_names,omitempty"`
	Columns   []Taken          `json:"columns,omitempty"`
	Passed    []Passed         `json:"passed,omitempty"`
	Sheets    []SheetTotal     `json:"sheets,omitempty"`
	Notes     []phrase.Message `json:"notes,omitempty"`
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

// The codes of the refusals that are told apart from others.
const (
	CodeAmbiguousAmount = "ambiguous_amount"
	CodeAmbiguousDate   = "ambiguous_date"
	codeHiddenRows      = "hidden_rows"
	codeMissingColumn   = "missing_column"
	codeAmbiguousColumn = "ambiguous_column"
	codeRoundedAmount   = "rounded_amount"
	codeMergedAmount    = "merged_amount"
	codeAmbiguousSheet  = "ambiguous_sheet"
	codeMissingSheet    = "missing_sheet"
)

// IsQuestion reports whether a refusal is one that Options can answer.
func IsQuestion(err error) bool {
	code := fault.Code(err)
	return strings.HasPrefix(code, Unclear("")) || slices.Contains([]string{
		CodeAmbiguousAmount, CodeAmbiguousDate, codeRoundedAmount, codeHiddenRows,
		codeMissingColumn, codeAmbiguousColumn, codeMissingSheet, codeAmbiguousSheet,
	}, code)
}

// Unclear is the code of a question about what a column means, to which no answer is a safe default.
func Unclear(key Key) string { return "unclear_" + string(key) }

// Pass reports a row as passed over. It stays in Rows, so that a caller may pass
// rows while it ranges over them.
func (t *Table) Pass(row Row, why phrase.Text) {
	t.passedRows[row.Index] = true
	t.count(row, why)
}

func (t *Table) count(row Row, why phrase.Text) {
	at := slices.IndexFunc(t.passed, func(p Passed) bool { return p.Why == why })
	if at < 0 {
		at, t.passed = len(t.passed), append(t.passed, Passed{Why: why})
	}
	t.passed[at].add(row)
}

func (p *Passed) add(row Row) {
	const placesKept = 5
	if p.Count++; p.Count <= placesKept {
		p.Places = append(p.Places, row.Place())
	}
}

// Where lists the places, and says if there are more.
func (p Passed) Where() (where phrase.Message) {
	for at, place := range p.Places {
		if at > 0 {
			place = phrase.Say("{0}; {1}", where, place)
		}
		where = place
	}
	if p.Count > len(p.Places) {
		return phrase.Say("{0}; and {1} more", where, p.Count-len(p.Places))
	}
	return where
}

// Report says how the table was read.
func (t *Table) Report() Report {
	report := Report{Encoding: string(t.book.Encoding), Headings: t.headings, Passed: t.passed, Notes: t.notes}
	if len(t.book.Sheets) > 1 {
		for _, s := range t.book.Sheets {
			report.Choosable = append(report.Choosable, s.Name)
		}
	}
	var main Key
	for _, column := range t.schema {
		taken := Taken{Key: column.Key, Label: column.Label, Required: column.Required}
		if len(t.parts) > 0 && t.Position(column.Key) >= 0 {
			taken.Heading = t.partWith(column.Key).heading(t.Position(column.Key))
			if column.Sum {
				main = cmp.Or(main, column.Key)
			}
		}
		report.Columns = append(report.Columns, taken)
	}
	for _, row := range t.Rows {
		if t.passedRows[row.Index] {
			continue
		}
		if len(report.Sheets) == 0 || report.Sheets[len(report.Sheets)-1].Name != row.Sheet() {
			report.Sheets = append(report.Sheets, SheetTotal{Name: row.Sheet()})
		}
		last := &report.Sheets[len(report.Sheets)-1]
		last.Rows++
		last.Total += row.tally(row.part.position(main), main).all
	}
	return report
}
