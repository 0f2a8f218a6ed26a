package table

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"bursar/domain/format/sheet"
)

// MaxTitleRows is how many rows that are not blank may stand above the header.
const MaxTitleRows = 100

// Header says where a sheet's columns are.
type Header struct {
	At, Height int           // its place among the sheet's rows; a height of 0 is no header
	Cells      []string      // the text over each column
	Columns    map[Key][]int // the positions of each key, the best name first
	twins      map[Key]bool  // the two best have the same name
}

// Has reports whether there is such a column.
func (h Header) Has(key Key) bool { return len(h.Columns[key]) > 0 }

// Headers returns the rows at the top of a sheet that name any column, those
// that name the most first. Two rows are one header where that names more.
func (n Names) Headers(rows []sheet.Row) []Header {
	rows = rows[:min(len(rows), MaxTitleRows+2)]
	single := make([]Header, len(rows))
	for at, row := range rows {
		single[at] = n.Header(row.Texts())
		single[at].At = at
	}
	headers := slices.Clone(single)
	for at := range len(rows) - 1 {
		upper, lower := single[at], single[at+1]
		if len(lower.Columns) == 0 || slices.ContainsFunc(lower.Cells, hasDigit) || slices.ContainsFunc(upper.Cells, hasDigit) {
			continue
		}
		both := n.Header(n.stack(upper.Cells, lower.Cells))
		both.At, both.Height = at, 2
		if both.named() > max(upper.named(), lower.named()) {
			headers = append(headers, both)
		}
	}
	headers = slices.DeleteFunc(headers, func(h Header) bool { return len(h.Columns) == 0 })
	slices.SortStableFunc(headers, func(a, b Header) int { return cmp.Compare(b.named(), a.named()) })
	return headers
}

func (h Header) named() int { return len(h.Columns) }

// Header reads cells as a header of one row.
func (n Names) Header(cells []string) Header {
	header := Header{Height: 1, Cells: cells, Columns: map[Key][]int{}, twins: map[Key]bool{}}
	ranks := make([]int, len(cells))
	for position, cell := range cells {
		if found := n.find(cell); found.key != "" {
			header.Columns[found.key] = append(header.Columns[found.key], position)
			ranks[position] = found.rank
		}
	}
	for key, positions := range header.Columns {
		slices.SortStableFunc(positions, func(a, b int) int { return cmp.Compare(ranks[a], ranks[b]) })
		header.twins[key] = len(positions) > 1 && ranks[positions[0]] == ranks[positions[1]]
	}
	return header
}

// stack joins a row of groups, each merged over its columns, to the row under it.
func (n Names) stack(upper, lower []string) []string {
	cells := make([]string, max(len(upper), len(lower)))
	copy(cells, upper)
	group := ""
	for position, below := range lower {
		above := cells[position]
		// A group is spread over its columns by merging, or by leaving the next cell blank.
		spread := above != "" && (above == group || position+1 < len(lower) && lower[position+1] != "" && (cells[position+1] == "" || cells[position+1] == above))
		group = cmp.Or(above, group)
		switch {
		case below == "", below == above:
			group = ""
		case n.byName[Fold(group+below)].key != "":
			cells[position] = strings.TrimSpace(group + " " + below)
		case group != "" && spread && n.Key(below+group) != "", group != "" && n.byName[Fold(below+group)].key != "":
			cells[position] = below + group
		case bracketed.FindString(below) == below && n.Key(above) != "":
			cells[position] = above + below
		case (n.Key(below) != "" || above == "") && !scaled.MatchString(norm.NFKC.String(group)):
			cells[position] = below
		case spread || n.Key(below) != "" || above == "":
			cells[position] = below + " " + group
		}
	}
	return cells
}

func hasDigit(text string) bool { return strings.ContainsFunc(text, unicode.IsDigit) }
