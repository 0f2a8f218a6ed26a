package table

import (
	"regexp"
	"slices"

	"bursar/domain/fault"
	"bursar/domain/format/sheet"
)

// section is the rows from one header to the next, with a part for each list
// that stands beside another.
type section struct {
	rows  []sheet.Row
	parts []*part
}

// lettered is a heading with its column's letter, which tells two of one name apart.
var lettered = regexp.MustCompile(`^(.+) \[([A-Z]{1,2})\]$`)

// choose gives each chosen column its heading as its only name, ahead of the others'.
func (s Schema) choose(headings map[Key]string) Schema {
	var chosen, rest Schema
	for _, column := range s {
		switch heading := headings[column.Key]; heading {
		case "":
			rest = append(rest, column)
		case NoColumn:
		default:
			column.Names = []string{lettered.ReplaceAllString(heading, "$1")}
			chosen = append(chosen, column)
		}
	}
	return append(chosen, rest...)
}

func (s Schema) checkChoices(headings map[Key]string) error {
	taken := map[string]bool{}
	for _, column := range s {
		heading := headings[column.Key]
		if heading == "" || heading == NoColumn {
			continue
		}
		if taken[Fold(heading)] {
			return fault.Invalid(codeAmbiguousColumn, "The column “{0}” is chosen for two things.", heading)
		}
		taken[Fold(heading)] = true
	}
	return nil
}

func (s Schema) missing(header Header) *Column {
	for at, column := range s {
		if column.Required && !header.Has(column.Key) {
			return &s[at]
		}
	}
	return nil
}

// findHeader returns the first header that has every required column, or else the
// row that comes nearest.
func (l *listReader) findHeader(s sheet.Sheet) *part {
	var complete, nearest *part
	for _, header := range l.names.Headers(s.Rows) {
		switch head := l.headerAt(s, header); {
		case l.schema.missing(head.Header) != nil:
			if nearest == nil {
				nearest = head
			}
		case complete == nil, head.At < complete.At && head.named() > 1:
			complete = head
		}
	}
	switch {
	case complete != nil:
		return complete
	case nearest != nil:
		return nearest
	}
	// No name is known, so the widest row of words is offered.
	var widest Header
	for at, row := range s.Rows[:min(len(s.Rows), MaxTitleRows)] {
		if texts := row.Texts(); !slices.ContainsFunc(texts, IsAmount) && len(distinct(texts)) > len(distinct(widest.Cells)) {
			widest = Header{At: at, Height: 1, Cells: texts}
		}
	}
	return l.newPart(s, widest, 0, sheet.MaxColumns)
}

// headerAt takes in the rows under a header that divide its groups, as 应发 and 实发 do 金额.
func (l *listReader) headerAt(s sheet.Sheet, header Header) *part {
	const maxHeight = 4
	for header.Height < maxHeight && header.At+header.Height < len(s.Rows) {
		below := s.Rows[header.At+header.Height].Texts()
		if !l.divides(header.Cells, below) {
			break
		}
		header.Cells, header.Height = l.names.stack(header.Cells, below), header.Height+1
	}
	return l.newPart(s, header, 0, sheet.MaxColumns)
}

// divides reports whether lower has two headings under one of upper, and nothing
// of its own under a column that is known.
func (l *listReader) divides(upper, lower []string) bool {
	upper, lower = padded(upper, len(lower)+1), padded(lower, len(upper)+1)
	spans, carried := false, false
	for at := range min(len(upper), len(lower)) - 1 {
		switch {
		case IsAmount(lower[at]):
			return false
		case upper[at] == "":
		case lower[at] == "" || lower[at] == upper[at]:
			carried = carried || l.names.Key(upper[at]) != ""
		case upper[at+1] == "" || upper[at+1] == upper[at]:
			spans = spans || lower[at+1] != "" && lower[at+1] != lower[at] && !isProse(lower[at])
		}
	}
	return spans && carried
}

// newPart names the columns from one position up to another. A hidden column is
// named only if a person chose it.
func (l *listReader) newPart(s sheet.Sheet, header Header, from, to int) *part {
	seen := make([]string, len(header.Cells))
	for position, heading := range header.Cells {
		if position < from || position >= to {
			continue
		}
		chosen := l.options.Columns[l.names.Key(heading)]
		if place := lettered.FindStringSubmatch(chosen); place != nil {
			if place[2] == letter(position) {
				seen[position] = heading
			}
		} else if !slices.Contains(s.HiddenColumns, position) || chosen != "" && count(header.Cells, heading) == 1 {
			seen[position] = heading
		}
	}
	named := l.names.Header(seen)
	header.Columns, header.twins = named.Columns, named.twins
	p := newPart(l.book, s, header)
	p.from, p.to = from, to
	return p
}

// sections cuts a sheet at each header, since the next may have its columns in another order.
func (l *listReader) sections(s sheet.Sheet, head *part) (sections []section) {
	start := head.At + head.Height
	for at := start; at < len(s.Rows); at++ {
		next := l.headerFrom(s, at, head)
		if next == nil {
			continue
		}
		l.count(Row{Row: &s.Rows[at], part: head}, "Repeated headers")
		sections = append(sections, section{s.Rows[start:at], l.blocks(s, head)})
		head, start = next, at+next.Height
		at = start - 1
	}
	return append(sections, section{s.Rows[start:], l.blocks(s, head)})
}

// headerFrom returns the header that starts at a row in the midst of a list, or nil.
func (l *listReader) headerFrom(s sheet.Sheet, at int, before *part) *part {
	texts := s.Rows[at].Texts()
	if slices.ContainsFunc(texts, IsAmount) || !slices.ContainsFunc(texts, func(text string) bool { return l.names.Key(text) != "" }) {
		return nil
	}
	header := Header{At: at, Height: 1, Cells: texts}
	if lower := at + before.Height - 1; before.Height == 2 && lower < len(s.Rows) && slices.Equal(s.Rows[lower].Texts(), s.Rows[before.At+1].Texts()) {
		header.Cells, header.Height = l.names.stack(texts, s.Rows[lower].Texts()), 2
	}
	head := l.headerAt(s, header)
	if l.schema.missing(head.Header) != nil || head.named() < min(2, before.named()) {
		return nil
	}
	return head
}

// blocks cuts a header where it starts again, if each piece is a whole header.
// Columns before the first piece, such as the wing, belong to all.
func (l *listReader) blocks(s sheet.Sheet, head *part) []*part {
	for first, heading := range head.Cells {
		var starts []int
		for position, other := range head.Cells {
			if heading != "" && other == heading && (position == 0 || head.Cells[position-1] != heading) {
				starts = append(starts, position)
			}
		}
		if len(starts) < 2 || starts[0] != first {
			continue
		}
		starts = append(starts, sheet.MaxColumns)
		shared := l.newPart(s, head.Header, 0, first)
		var parts []*part
		for at, from := range starts[:len(starts)-1] {
			p := l.newPart(s, head.Header, from, starts[at+1])
			if p.named() < 2 || l.schema.missing(p.Header) != nil {
				parts = nil
				break
			}
			for _, column := range l.schema {
				if !column.Sum && !column.Identifies && !p.Has(column.Key) && shared.Has(column.Key) {
					p.Columns[column.Key] = shared.Columns[column.Key]
				}
			}
			parts = append(parts, p)
		}
		if parts != nil {
			return parts
		}
	}
	return []*part{head}
}

// offer adds a part's headings to those that a person can choose from.
func (l *listReader) offer(p *part) {
	own := p.Cells[min(p.from, len(p.Cells)):min(p.to, len(p.Cells))]
	for position := range own {
		heading := p.heading(p.from + position)
		if Fold(heading) != "" && len(heading) <= longestNameBytes && len(l.headings) < sheet.MaxColumns && !slices.Contains(l.headings, heading) {
			l.headings = append(l.headings, heading)
		}
	}
}

// heading is how Options.Columns names a column.
func (p *part) heading(position int) string {
	heading := p.Cells[position]
	if heading != "" && count(p.Cells[min(p.from, position):min(p.to, len(p.Cells))], heading) > 1 {
		return heading + " [" + letter(position) + "]"
	}
	return heading
}

func count(texts []string, wanted string) (n int) {
	for _, text := range texts {
		if text == wanted {
			n++
		}
	}
	return n
}

func padded(texts []string, length int) []string {
	return slices.Concat(texts, make([]string, max(length-len(texts), 0)))
}

// distinct leaves out blank cells and the copies in a merged range.
func distinct(texts []string) []string {
	return slices.Compact(slices.DeleteFunc(slices.Clone(texts), IsBlank))
}
