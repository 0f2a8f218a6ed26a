package web

import (
	"fmt"
	"slices"
	"strings"

	"bursar/db"
	"bursar/domain/fault"
	"bursar/domain/format/table"
	"bursar/domain/phrase"
)

// listFlags are embedded by a command that reads a list.
type listFlags struct {
	readingFlags
	Column     map[table.Key]string `mapsep:"none" placeholder:"KEY=HEADING" help:"Read a column under this heading, as in number=狱号, or - for none. May be repeated."`
	Sheet      []string             `sep:"none" placeholder:"NAME" help:"Read only this sheet. May be repeated."`
	HiddenRows table.HiddenRows     `enum:",include,leave-out" default:"" placeholder:"include|leave-out" help:"What to do with a workbook's hidden rows."`
	Figures    table.Figures        `enum:",shown,stored" default:"" placeholder:"shown|stored" help:"How to read an amount whose format hides whole fen."`
}

func (f listFlags) listOptions(schema table.Schema) (table.Options, error) {
	keys := db.Map(schema, func(column table.Column) string { return string(column.Key) })
	for key := range f.Column {
		if !slices.Contains(keys, string(key)) {
			return table.Options{}, badInput("--column has no key %q. The keys are %s.", key, strings.Join(keys, ", "))
		}
	}
	options := f.options().Options
	options.Columns, options.Sheets, options.Hidden, options.Figures = f.Column, f.Sheet, f.HiddenRows, f.Figures
	return options, nil
}

// listReading is a table.Report in plain words.
type listReading struct {
	Encoding string               `json:"encoding,omitempty"`
	Columns  map[table.Key]string `json:"columns"`
	Sheets   []table.SheetTotal   `json:"sheets"`
	Passed   []passedRows         `json:"passed_over,omitempty"`
	Notes    []string             `json:"notes,omitempty"`
	taken    []string
}

type passedRows struct {
	Why    phrase.Text `json:"why"`
	Count  int         `json:"count"`
	Places string      `json:"places"`
}

func describeReading(report table.Report) listReading {
	r := listReading{Encoding: report.Encoding, Columns: map[table.Key]string{}, Sheets: report.Sheets, Notes: db.Map(report.Notes, phrase.Message.String)}
	for _, column := range report.Columns {
		if column.Heading != "" {
			r.Columns[column.Key], r.taken = column.Heading, append(r.taken, string(column.Key)+"="+column.Heading)
		}
	}
	r.Passed = db.Map(report.Passed, func(p table.Passed) passedRows { return passedRows{p.Why, p.Count, p.Where().String()} })
	return r
}

// under puts the reading under a command's result.
func (r listReading) under(result string) string {
	lines := []string{result, "Columns: " + strings.Join(r.taken, ", ")}
	if len(r.Sheets) > 1 {
		for _, s := range r.Sheets {
			line := fmt.Sprintf("Sheet %s: %s", s.Name, counted(int64(s.Rows), "row", "rows"))
			if s.Total != 0 {
				line += ", " + s.Total.Grouped()
			}
			lines = append(lines, line)
		}
	}
	for _, passed := range r.Passed {
		lines = append(lines, fmt.Sprintf("Passed over: %s (%d)", passed.Why, passed.Count))
	}
	return strings.Join(append(lines, r.Notes...), "\n")
}

// unreadableList is unreadable, with the flags that only a list's command has.
func unreadableList(file string, err error) error {
	if _, refused := fault.As(err); !refused {
		return err
	}
	flag := map[string]string{
		"missing_column":   " Choose one with --column KEY=HEADING, or leave a sheet out with --sheet.",
		"ambiguous_column": " Or choose one with --column KEY=HEADING, as in 'amount=金额 [D]'.",
		"ambiguous_sheet":  " Use --sheet NAME for each.",
	}[fault.Code(err)]
	return fmt.Errorf("%w%s", unreadable(file, err), flag)
}
