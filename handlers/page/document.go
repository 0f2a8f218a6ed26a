package page

import (
	"context"
	"maps"

	"github.com/a-h/templ"

	"bursar/db"
	"bursar/domain/fault"
	"bursar/domain/format/export"
	"bursar/views/ui"
)

// Documents describes a page of papers to print. Its filters are tied to variables,
// which are set by the time that Make is called.
type Documents struct {
	Heading ui.Heading
	Above   templ.Component // on the screen only
	Filters ui.Fields
	// Make returns the papers. A refusal is shown at the filter that it names.
	Make func() ([]ui.Document, error)
}

// Show returns the page, or the papers as a spreadsheet.
func (d Documents) Show(ctx context.Context, tx *db.Tx, r *Request) (templ.Component, error) {
	query := maps.Clone(r.Echo.QueryParams())
	var documents []ui.Document
	if d.Filters.Filter(query) {
		made, err := d.Make()
		if err == nil {
			documents = made
		} else if refusal, ok := fault.As(err); !ok || !d.Filters.Refuse(refusal) {
			return nil, err
		}
	}
	if len(documents) > 0 && query.Get(exportName) == string(export.XLSX) {
		return Spreadsheet(tx, ui.Spread(ui.WithShell(ctx, r.shell), documents), export.XLSX)
	}
	query.Set(exportName, string(export.XLSX))
	return ui.DocumentPage(d.Heading, d.Above, d.Filters, r.shell.Path+"?"+query.Encode(), documents), nil
}
