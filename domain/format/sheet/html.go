package sheet

import (
	"bytes"
	"regexp"
	"slices"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

var htmlTag = regexp.MustCompile(`(?i)<(html|table)[\s>]`)

// page lays all the tables of a web page under each other as one sheet, with
// the text between them as rows of one cell. It builds no tree, so depth costs
// nothing, and end tags may be missing.
type page struct {
	builder
	row, column int
	content     []byte
	inCell      bool
	span        int
	tables      int             // how many are open
	coveredTo   [MaxColumns]int // the row before which a cell from above fills the column
	hiddenLead  [MaxColumns]int // by how many a column's hidden cells outnumber the others
	described   int             // how many columns the table's col tags have described
	ended       int             // how many of the merges belong to earlier tables
	openRow     int             // the row of the last tr tag
}

func readHTML(text []byte) (*Book, error) {
	p := page{builder: builder{fileBytes: len(text)}, row: 1}
	tokens := html.NewTokenizer(bytes.NewReader(text))
	for hidden := false; p.err == nil; {
		kind := tokens.Next()
		if kind == html.ErrorToken {
			break
		}
		if kind == html.TextToken && !hidden {
			p.content = append(p.content, tokens.Text()...)
		}
		if kind == html.StartTagToken || kind == html.EndTagToken || kind == html.SelfClosingTagToken {
			name, _ := tokens.TagName()
			tag := atom.Lookup(name)
			hidden = kind == html.StartTagToken && (tag == atom.Script || tag == atom.Style || tag == atom.Title)
			p.tag(tag, kind != html.EndTagToken, tokens)
		}
	}
	if p.tables > 0 && !bytes.Contains(bytes.ToLower(text[max(0, len(text)-1024):]), []byte("</html")) {
		p.fail(errDamaged)
	}
	p.nextRow()
	for column, lead := range p.hiddenLead {
		if lead > 0 {
			p.hideColumns(column, column)
		}
	}
	p.endSheet("")
	return p.finish(HTML)
}

func (p *page) tag(tag atom.Atom, opens bool, tokens *html.Tokenizer) {
	switch tag {
	case atom.Table:
		p.nextRow()
		p.endSpans()
		if opens {
			p.tables++
		} else {
			p.tables--
		}
	case atom.Col:
		if opens {
			columns := attributesOf(tokens)
			if p.described += columns.columns; columns.hidden {
				p.hideColumns(p.described-columns.columns, p.described-1)
			}
		}
	case atom.Tr:
		if p.nextRow(); p.openRow == p.row && slices.Max(p.coveredTo[:]) > p.row {
			p.row++ // it had only cells from above
		}
		p.openRow, p.hidden.row = 0, false
		if opens {
			p.openRow, p.hidden.row = p.row, attributesOf(tokens).hidden
		}
	case atom.Td, atom.Th:
		p.endCell()
		if opens {
			p.startCell(tokens)
		}
	case atom.Br, atom.P, atom.Div, atom.Li, atom.Caption, atom.H1, atom.H2, atom.H3, atom.H4:
		if p.inCell {
			p.content = append(p.content, ' ')
		} else if p.column == 0 {
			p.nextRow()
		}
	}
}

func (p *page) startCell(tokens *html.Tokenizer) {
	for p.column < MaxColumns && p.coveredTo[p.column] > p.row {
		p.column++
	}
	cell := attributesOf(tokens)
	p.inCell, p.span = true, cell.columns
	p.merge(area{top: p.row, bottom: p.row + cell.rows - 1, left: p.column, right: p.column + p.span - 1})
	for column := p.column; column < min(p.column+p.span, MaxColumns); column++ {
		p.coveredTo[column] = p.row + cell.rows
		if cell.hidden {
			p.hiddenLead[column]++
		} else {
			p.hiddenLead[column]--
		}
	}
}

// endSpans keeps a rowspan from reaching into the next table.
func (p *page) endSpans() {
	for ; p.ended < len(p.merges); p.ended++ {
		p.merges[p.ended].bottom = min(p.merges[p.ended].bottom, p.row-1)
	}
	p.coveredTo, p.described, p.hidden.row = [MaxColumns]int{}, 0, false
}

var displayNone = regexp.MustCompile(`(?i)display\s*:\s*none`)

type attributes struct {
	rows, columns int
	hidden        bool
}

func attributesOf(tokens *html.Tokenizer) attributes {
	found := attributes{rows: 1, columns: 1}
	for more := true; more; {
		var name, value []byte
		switch name, value, more = tokens.TagAttr(); string(name) {
		case "colspan", "span":
			found.columns = indexOr(string(value), 1)
		case "rowspan":
			found.rows = indexOr(string(value), 1)
		case "hidden":
			found.hidden = true
		case "style":
			found.hidden = found.hidden || displayNone.Match(value)
		}
	}
	return found
}

func (p *page) endCell() {
	if p.inCell {
		p.put(p.column, Cell{Text: string(bytes.TrimSpace(p.content))})
		p.column += p.span
	}
	p.inCell, p.content = false, p.content[:0]
}

func (p *page) nextRow() {
	if loose := bytes.TrimSpace(p.content); !p.inCell && p.column == 0 && len(loose) > 0 {
		p.inCell, p.span = true, 1
	}
	p.endCell()
	if p.column > 0 {
		p.endRow(p.row, 0)
		p.row, p.column = p.row+1, 0
	}
}
