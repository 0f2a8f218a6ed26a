package reconcilepages

import (
	"context"
	"slices"
	"strconv"

	"bursar/db"
	"bursar/db/reconciledb"
	"bursar/domain/format/bankfile"
	"bursar/domain/phrase"
	"bursar/domain/reconcile"
	"bursar/handlers/page"
	"bursar/views/reconcileview"
	"bursar/views/ui"
)

// rereadFile asks how a file is to be read. The answer is remembered for the bank
// account once the file is imported.
func rereadFile(ctx context.Context, tx *db.Tx, r *page.Request) (page.Form, error) {
	file, err := reconciledb.GetFile(ctx, tx, r.Int("id"))
	if err != nil {
		return page.Form{}, err
	}
	data, err := reconciledb.FileContent(ctx, tx, file.ID)
	if err != nil {
		return page.Form{}, err
	}
	options := file.Options
	form := page.Form{
		Heading: ui.Heading{
			Title: "Say how to read it", Back: ui.Action{Label: "Back to the file", Href: reconcileview.FilePath(file.ID)},
			Lead: phrase.Say("Once {0} is imported, Bursar reads later files of bank account {1} the same way.", file.Name, file.BankNumber),
		},
		Above:  ui.Notice{Tone: ui.Warn, Title: file.Refusal},
		Submit: "Preview the file",
		Run: func(string) (page.Done, error) {
			read, err := reconciledb.RereadFile(ctx, tx, file.ID, options)
			if err != nil {
				return page.Done{}, err
			}
			return afterReading(read), nil
		},
	}
	if candidates := bankfile.Candidates(data, options.Options); len(candidates) > 0 {
		options.Mapping = askColumns(&form, file, candidates, r.Query("header"))
	}
	form.Fields = append(form.Fields,
		ui.EncodingField(&options.Options),
		ui.DateOrderField(&options.Options),
		ui.DecimalMarkField(&options.Options))
	return form, nil
}

// askColumns adds a field for each column under the chosen header row, and returns
// the mapping that they fill in.
func askColumns(form *page.Form, file reconcile.File, candidates []bankfile.Candidate, headerRow string) *bankfile.Mapping {
	stored := file.Options.Mapping
	isStored := func(c bankfile.Candidate) bool {
		return stored != nil && slices.Equal(stored.Header, c.Mapping.Header) && len(stored.Columns) == len(c.Mapping.Columns)
	}
	at := slices.IndexFunc(candidates, func(c bankfile.Candidate) bool {
		return strconv.Itoa(c.Row) == headerRow || headerRow == "" && isStored(c)
	})
	at = max(at, 0)
	chosen := candidates[at]
	if isStored(chosen) {
		chosen.Mapping.Columns = slices.Clone(stored.Columns)
	}
	title := func(column int) phrase.Message {
		if column < len(chosen.Mapping.Header) && chosen.Mapping.Header[column] != "" {
			return phrase.Say("Column {0}: {1}", column+1, chosen.Mapping.Header[column])
		}
		return phrase.Say("Column {0}", column+1)
	}
	for column := range chosen.Mapping.Columns {
		form.Fields = append(form.Fields,
			ui.SelectField("column_"+strconv.Itoa(column+1), "", &chosen.Mapping.Columns[column], ui.Options(bankfile.Fields()...)).Optional().Named(title(column)))
	}
	samples := ui.Table[[]string]{Title: "The top of the file", Columns: func(row []string) (cells []ui.Fact) {
		for column, cell := range row {
			cells = append(cells, ui.Text("", cell).Named(title(column)))
		}
		return cells
	}}
	another := ui.Action{
		Label: "Try another row as the header", Hidden: len(candidates) == 1,
		Href: ui.Href(reconcileview.FilePath(file.ID, "reading"), "header", strconv.Itoa(candidates[(at+1)%len(candidates)].Row)),
	}
	form.Above = reconcileview.Samples(ui.Notice{Tone: ui.Warn, Title: file.Refusal}, samples.Of(chosen.Samples), []ui.Action{another})
	return &chosen.Mapping
}
