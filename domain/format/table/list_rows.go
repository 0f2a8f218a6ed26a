package table

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"bursar/domain/fault"
	"bursar/domain/format/sheet"
)

// sortRows makes entries of the rows that are, and sets the totals aside.
func (l *listReader) sortRows() error {
	for _, column := range l.schema {
		if column.Sum {
			l.sums = append(l.sums, column.Key)
		}
		if column.Identifies || !slices.ContainsFunc(l.schema, func(c Column) bool { return c.Identifies }) {
			l.identifiers, l.identified = append(l.identifiers, column.Key), column.Identifies
		}
	}
	for at := range l.pages {
		if err := l.sortPage(&l.pages[at]); err != nil {
			return err
		}
	}
	l.Keep(func(Row) bool { return true }) // only now is it known how columns are written
	return nil
}

func (l *listReader) sortPage(p *page) error {
	p.from = len(l.Rows)
	firstTotal := len(l.totals)
	head := p.sections[0].parts[0]
	title := p.Rows[:head.At]
	for at := range title {
		row := Row{Row: &title[at], table: l.Table, part: head}
		if figures := figuresIn(row.Texts()); len(figures) > 0 {
			l.totals = append(l.totals, total{row: row, level: grand, at: p.from, loose: figures, section: span{p.from, p.from}, block: span{p.from, p.from}})
		}
	}
	unit := statedUnit(title)
	for at, s := range p.sections {
		// A unit stands over the header that it is for, or under the last row.
		around := s.rows
		if at > 0 {
			around = p.sections[at-1].rows
		}
		if stated := statedUnit(around); stated != "" && (at > 0 || unit == "" && len(p.sections) == 1) {
			unit = stated
		}
		if err := l.sortSection(s, unit); err != nil {
			return err
		}
	}
	p.to = len(l.Rows)
	for at := range l.totals[firstTotal:] {
		l.totals[firstTotal+at].page = p.span
	}
	return nil
}

func (l *listReader) sortSection(s section, unit string) error {
	start, firstTotal := len(l.Rows), len(l.totals)
	for _, p := range s.parts {
		l.parts = append(l.parts, p)
		l.offer(p)
		if err := l.sortBlock(p, s.rows, unit); err != nil {
			return err
		}
		for _, position := range p.hidden {
			if position < len(p.Cells) && p.Cells[position] != "" && !slices.Contains(p.Columns[l.names.Key(p.Cells[position])], position) {
				l.note("The hidden column “{0}” was not read.", p.Cells[position])
			}
		}
	}
	for at := range l.totals[firstTotal:] {
		l.totals[firstTotal+at].section = span{start, len(l.Rows)}
	}
	return nil
}

func (l *listReader) sortBlock(p *part, body []sheet.Row, unit string) (err error) {
	rows := make([]Row, 0, len(body))
	for at := range body {
		if row := (Row{Row: &body[at], table: l.Table, part: p}); len(distinct(row.own())) > 0 {
			rows = append(rows, row)
		}
	}
	if len(rows) > 0 && l.isUnits(rows[0]) {
		p.units, rows = rows[0].Texts(), rows[1:]
	}
	p.pickColumns(rows)

	start, firstTotal := len(l.Rows), len(l.totals)
	for _, row := range rows {
		var before Row
		if len(l.Rows) > start {
			before = l.Rows[len(l.Rows)-1]
		}
		switch label := row.totalLabel(before); {
		case label != "":
			l.count(row, "Totals")
			l.totals = append(l.totals, l.newTotal(row, label))
		case row.isNote():
			l.count(row, "Notes, signatures and unused rows")
		case row.isCopy():
			l.count(row, "Rows merged with the one above")
		case l.isBareTotal(row, start):
			l.count(row, "Totals")
			l.totals = append(l.totals, l.newTotal(row, ""))
		default:
			l.Rows = append(l.Rows, row)
		}
	}
	if len(l.Rows) > MaxEntries {
		return fault.TooLarge("too_many_rows", "A list may have at most {0} rows.", MaxEntries)
	}
	for at := range l.totals[firstTotal:] {
		l.totals[firstTotal+at].block = span{start, len(l.Rows)}
	}
	p.pickColumns(l.Rows[start:])
	p.scale, err = l.scales(p, unit)
	return err
}

// own returns the cells of the row's list, without those of a list beside it.
func (r Row) own() []string {
	texts := r.Texts()
	return texts[min(r.part.from, len(texts)):min(r.part.to, len(texts))]
}

func (l *listReader) isUnits(row Row) bool {
	return !slices.ContainsFunc(distinct(row.own()), func(cell string) bool {
		return hasDigit(cell) || bracketed.FindString(cell) != cell && Currency(cell) == "" && !isUnit(cell) && l.names.Key(cell) == ""
	})
}

// identity is whose row it is, or all that it says where the list does not tell.
func (r Row) identity() string {
	if r.table.identified {
		id, _ := ParseID(r.cell(r.table.identifiers[0])) // a bad number is the caller's to refuse
		return strings.TrimLeft(id, "0")
	}
	var texts []string
	for _, key := range r.table.identifiers {
		texts = append(texts, r.Text(key))
	}
	return strings.Join(texts, "\n")
}

// isNumbered reports whether the row has what may be a prisoner's or a bill's number.
func (r Row) isNumbered() bool {
	id := r.Text(r.table.identifiers[0])
	return hasDigit(id) && !isProse(id) && !totalWord.MatchString(id) && !headcount.MatchString(id)
}

var (
	headcount = regexp.MustCompile(`\d\s*[人名笔条项页年月]`)
	signature = regexp.MustCompile(`(?i)^(制表|填表|填报|制单|审核|复核|审批|批准|经办|负责人|监区长|(分管|主管|单位)领导|会计|出纳|打印|签字|签名|盖章|(prepared|checked|approved|signed) by|signature)`)
	remark    = regexp.MustCompile(`(?i)^(注|备注|说明|附|notes?|remarks?)\s*[:：\d]`)
)

func isProse(text string) bool {
	return strings.ContainsAny(text, ":：。，；、") || signature.MatchString(text)
}

func isHan(r rune) bool { return unicode.Is(unicode.Han, r) }

// hasMoney reports whether a column of amounts has a figure other than zero.
func (r Row) hasMoney() bool {
	return slices.ContainsFunc(r.table.sums, func(key Key) bool { return isMoney(r.cell(key)) })
}

func isMoney(cell sheet.Cell) bool {
	return strings.ContainsAny(cell.Text, "123456789") && IsAmount(cell.Text)
}

// isNote reports whether a row is about nobody. One with money or a name in it
// stays an entry, to be refused for what it lacks.
func (r Row) isNote() bool {
	texts, t := distinct(r.own()), r.table
	switch {
	case t.identified && r.isNumbered():
		// A heading across the list, such as 3监区, has a digit too.
		return len(texts) == 1 && strings.ContainsFunc(texts[0], isHan)
	case t.identified && signature.MatchString(texts[0]):
		return true
	case r.hasMoney():
		return false
	case len(texts) == 1 && (r.Cell(r.part.from).Text != "" && strings.ContainsFunc(texts[0], isHan) && r.Blank(t.identifiers[len(t.identifiers)-1]) || count(r.own(), texts[0]) > 1):
		return true
	case t.identified && isProse(texts[0]):
		return true
	}
	return !slices.ContainsFunc(t.identifiers, func(key Key) bool {
		return !r.Blank(key) && !isProse(r.Text(key)) && !headcount.MatchString(r.Text(key))
	})
}

// isCopy reports whether all that is read of a row comes from a merged range above.
func (r Row) isCopy() bool {
	copied := false
	for key := range r.part.best {
		if !r.Blank(key) && !r.cell(key).Merged {
			return false
		}
		copied = copied || r.cell(key).Merged
	}
	return copied
}

// isBareTotal reports whether a row of nothing but figures is the sum of the rows
// over it. If it is not, it stays an entry, and is refused for naming nobody.
func (l *listReader) isBareTotal(row Row, start int) bool {
	if !l.identified || !row.hasMoney() || slices.ContainsFunc(l.identifiers, func(key Key) bool { return !row.Blank(key) }) ||
		slices.ContainsFunc(distinct(row.own()), func(text string) bool { return !IsAmount(text) }) {
		return false
	}
	since := start
	if len(l.totals) > 0 {
		since = max(start, l.totals[len(l.totals)-1].at)
	}
	key := l.sums[slices.IndexFunc(l.sums, func(key Key) bool { return isMoney(row.cell(key)) })]
	stated, err := row.figure(row.cell(key), key)
	if l.bareTries++; err != nil || l.bareTries > maxBareTries {
		return false
	}
	return slices.ContainsFunc([]int{since, start}, func(from int) bool {
		var sum tally
		for _, entry := range l.Rows[from:] {
			sum = sum.plus(entry.tally(entry.part.position(key), key))
		}
		return len(l.Rows)-from > 1 && sum.unread == 0 && sum.agrees(stated)
	})
}

// maxBareTries bounds the work on a file that is all rows without a number.
const maxBareTries = 300
