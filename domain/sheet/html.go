package sheet

import (
	"bytes"
	"regexp"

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
}

func readHTML(text []byte) (*Book, error) {
	p := page{row: 1}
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
	p.endSheet("")
	return p.finish(HTML)
}

func (p *page) tag(tag atom.Atom, opens bool, tokens *html.Tokenizer) {
	switch tag {
	case atom.Table:
		p.nextRow()
		p.coveredTo = [MaxColumns]int{}
		if opens {
			p.tables++
		} else {
			p.tables--
		}
	case atom.Tr:
		p.nextRow()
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
	p.inCell, p.span = true, 1
	rows := 1
	for more := true; more; {
		var name, value []byte
		switch name, value, more = tokens.TagAttr(); string(name) {
		case "colspan":
			p.span = indexOr(string(value), 1)
		case "rowspan":
			rows = indexOr(string(value), 1)
		}
	}
	for column := p.column; column < min(p.column+p.span, MaxColumns); column++ {
		p.coveredTo[column] = p.row + rows
	}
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
