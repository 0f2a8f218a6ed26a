package page

import (
	"cmp"
	"context"
	"maps"
	"net/url"
	"slices"
	"strconv"

	"github.com/a-h/templ"

	"bursar/db"
	"bursar/domain/fault"
	"bursar/domain/format/export"
	"bursar/domain/phrase"
	"bursar/views/i18n"
	"bursar/views/ui"
)

const (
	// PageRows is the length of a page of a list.
	PageRows = 50

	maxExportRows = 100_000
	exportStep    = 5000
	maxTrail      = 20 // pages that Previous can go back

	afterName  = "after"
	exportName = "export"
)

// Cursor marks the row after which a page starts. It is empty on the first page.
type Cursor string

// IntCursor is the cursor of a row in a list that is ordered by a number.
func IntCursor[N ~int | ~int64](number N) Cursor { return Cursor(strconv.FormatInt(int64(number), 10)) }

// Int reads an IntCursor. It is zero on the first page.
func (c Cursor) Int() int64 {
	number, err := strconv.ParseInt(string(c), 10, 64)
	if err != nil {
		return 0
	}
	return number
}

// List describes a page that lists rows of type R. Its filters are tied to
// variables, which are set by the time that Fetch and Totals are called.
type List[R any] struct {
	Heading      ui.Heading
	Above, Below templ.Component
	Filters      ui.Fields
	Table        ui.Table[R]
	Ticked       []ui.Action    // what can be done with ticked rows
	FileName     phrase.Message // of an export; by default the table's title

	// Fetch returns up to limit rows that follow the cursor.
	Fetch func(after Cursor, limit int) ([]R, error)
	// Cursor returns a row's place in the order. Without it the list is one page,
	// of all that Fetch returns.
	Cursor func(R) Cursor
	// Totals, if set, returns tiles about the whole filtered list.
	Totals func() ([]ui.Fact, error)
}

// Show returns the page that the request asks for, or the whole list as a file.
func (l List[R]) Show(ctx context.Context, tx *db.Tx, r *Request) (templ.Component, error) {
	query := r.Echo.QueryParams()
	parts := ui.ListParts{Heading: l.Heading, Above: l.Above, Below: l.Below, Filters: l.Filters, Ticked: l.Ticked}
	if !l.Filters.Filter(query) {
		parts.Grid = ui.Table[R]{Empty: "Correct the filters to see the list."}.Of(nil)
		return ui.ListPage(parts), nil
	}
	if format := export.Format(query.Get(exportName)); format == export.CSV || format == export.XLSX {
		rows, err := l.all()
		if err != nil {
			return nil, err
		}
		sheet := l.Table.Sheet(ctx, rows)
		sheet.Name = cmp.Or(i18n.Say(ctx, l.FileName), sheet.Name)
		return Spreadsheet(tx, sheet, format)
	}

	// The URL holds the cursors of the pages before this one too.
	trail := query[afterName]
	rows, next, err := l.page(trail)
	if err == nil && l.Totals != nil {
		parts.Totals, err = l.Totals()
	}
	if err != nil {
		return nil, err
	}
	parts.Grid = l.Table.Of(rows)
	parts.Grid.Pager = pager(r.shell.Path, query, trail, next)
	return ui.ListPage(parts), nil
}

func (l List[R]) page(trail []string) (rows []R, next Cursor, err error) {
	if l.Cursor == nil {
		rows, err = l.all()
		return rows, "", err
	}
	var after Cursor
	if len(trail) > 0 {
		after = Cursor(trail[len(trail)-1])
	}
	if rows, err = l.Fetch(after, PageRows+1); len(rows) <= PageRows {
		return rows, "", err
	}
	return rows[:PageRows], l.Cursor(rows[PageRows-1]), err
}

func (l List[R]) all() ([]R, error) {
	if l.Cursor == nil {
		return l.Fetch("", maxExportRows)
	}
	var rows []R
	for after := Cursor(""); ; after = l.Cursor(rows[len(rows)-1]) {
		more, err := l.Fetch(after, exportStep)
		if rows = append(rows, more...); len(rows) > maxExportRows {
			return nil, fault.TooLarge("too_many_rows", "An export holds at most {0} rows. Narrow the filters.", maxExportRows)
		}
		if err != nil || len(more) < exportStep {
			return rows, err
		}
	}
}

func pager(path string, query url.Values, trail []string, next Cursor) ui.Pager {
	link := func(name string, values ...string) string {
		changed := maps.Clone(query)
		changed.Del(afterName)
		changed[name] = values
		if encoded := changed.Encode(); encoded != "" {
			return path + "?" + encoded
		}
		return path
	}
	links := ui.Pager{CSV: link(exportName, string(export.CSV)), XLSX: link(exportName, string(export.XLSX))}
	if len(trail) > 0 {
		links.First = link(afterName)
	}
	if len(trail) > 1 {
		links.Previous = link(afterName, trail[:len(trail)-1]...)
	}
	if next != "" {
		links.Next = link(afterName, append(slices.Clone(trail[max(len(trail)-maxTrail, 0):]), string(next))...)
	}
	return links
}
