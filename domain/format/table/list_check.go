package table

import (
	"regexp"
	"slices"
	"strconv"

	"github.com/shopspring/decimal"

	"bursar/domain/fault"
	"bursar/domain/format/sheet"
	"bursar/domain/money"
)

// tally is a sum of cells in each way that a spreadsheet may have made it: with or
// without hidden rows, and of what is shown or what is stored. A total must equal
// one of these to the fen. There is no tolerance in which a row could be lost.
type tally struct {
	all, visible       money.Amount
	rest, visibleRest  int64 // what rounding took off, in billionths of a yuan
	rows, unread, seen int
}

const restPlaces = 9

func (a tally) plus(b tally) tally { return a.with(b, 1) }

func (a tally) with(b tally, sign int) tally {
	return tally{
		a.all + money.Amount(sign)*b.all, a.visible + money.Amount(sign)*b.visible, a.rest + int64(sign)*b.rest, a.visibleRest + int64(sign)*b.visibleRest,
		a.rows + sign*b.rows, a.unread + sign*b.unread, a.seen + sign*b.seen,
	}
}

func (a tally) agrees(stated decimal.Decimal) bool {
	stated = stated.Round(noisePlaces).Round(2)
	equals := func(sum money.Amount, rest int64) bool {
		return stated.Equal(sum.Decimal()) || stated.Equal(sum.Decimal().Add(decimal.New(rest, -restPlaces)).Round(noisePlaces).Round(2))
	}
	return equals(a.all, a.rest) || a.seen > 0 && equals(a.visible, a.visibleRest)
}

func (r Row) tally(position int, key Key) tally {
	one, cell := tally{rows: 1}, r.Cell(position)
	if !IsBlank(cell.Text) && !cell.Merged {
		amount, err := r.amount(cell, key)
		if err != nil && hasDigit(cell.Text) {
			one.unread = 1
		}
		if err == nil && cell.Shown != "" {
			stored, _ := r.figure(cell, key) // amount has read it
			one.rest = stored.Sub(amount.Decimal()).Shift(restPlaces).Round(0).IntPart()
		}
		one.all = amount
	}
	if !r.Hidden {
		one.visible, one.visibleRest, one.seen = one.all, one.rest, 1
	}
	return one
}

// running is the tallies of a column, from the first entry to each other.
type running []tally

func (r running) over(spans ...span) (sum tally) {
	for _, s := range spans {
		sum = sum.plus(r[s.to].with(r[s.from], -1))
	}
	return sum
}

func (l *listReader) running(key Key, position func(*part) int) running {
	sums := make(running, len(l.Rows)+1)
	for at, row := range l.Rows {
		sums[at+1] = sums[at].plus(row.tally(position(row.part), key))
	}
	return sums
}

// checker holds the sums that a list's totals are checked against.
type checker struct {
	*listReader
	byKey map[Key]running
	// columns are all that a figure in words may be the sum of, read or not.
	columns []running
	groups  map[string][]span // the entries that have a text in any cell
}

var moneyHeading = regexp.MustCompile(`(?i)金额|合计|应发|实发|amount|total|gross|net`)

func (l *listReader) checkTotals() error {
	const maxColumns = 8
	totals := slices.DeleteFunc(append(l.totals, l.summaryTotals()...), func(t total) bool { return len(t.keys)+len(t.loose) == 0 })
	sums := slices.DeleteFunc(slices.Clone(l.sums), func(key Key) bool { return l.Position(key) < 0 })
	if len(totals) == 0 || len(sums) == 0 {
		return nil
	}
	c := checker{listReader: l, byKey: map[Key]running{}}
	for _, key := range sums {
		c.byKey[key] = l.running(key, func(p *part) int { return p.position(key) })
		c.columns = append(c.columns, c.byKey[key])
	}
	for _, heading := range l.headings {
		if len(c.columns) < maxColumns && moneyHeading.MatchString(heading) && slices.ContainsFunc(totals, func(t total) bool { return len(t.loose) > 0 }) {
			c.columns = append(c.columns, l.running(sums[0], func(p *part) int { return slices.Index(p.Cells, heading) }))
		}
	}
	for at, t := range totals {
		reaches := reach(totals, at)
		for _, key := range t.keys {
			if err := c.check(t, t.row.cell(key), key, reaches, c.byKey[key]); err != nil {
				return t.row.At(key, err)
			}
		}
		for _, cell := range t.loose {
			// Words may repeat the total over them, or head the rows under them.
			wider := append(slices.Clone(reaches), span{t.at, t.page.to}, ahead(totals, at))
			if at > 0 && totals[at-1].at == t.at {
				wider = append(wider, reach(totals, at-1)...)
			}
			if slices.ContainsFunc(wider, func(s span) bool { return cell.Text == strconv.Itoa(s.to-s.from) }) {
				continue // it counts the rows
			}
			if err := c.check(t, cell, sums[0], wider, c.columns...); err != nil {
				return fault.At(t.row.Place(), err)
			}
		}
		if last := at == len(totals)-1 || totals[at+1].page != t.page; last && t.level > partial && t.at > t.block.from && t.at < t.block.to {
			l.note("{0}: the rows under this total are not in it.", t.row.Place())
		}
	}
	return nil
}

// reach returns the runs of entries that a total may be the sum of, the likeliest first.
func reach(totals []total, at int) (spans []span) {
	const maxNested = 200
	t := totals[at]
	near := totals[max(0, at-maxNested):at]
	subtotalled := false
	for _, earlier := range slices.Backward(near) {
		if earlier.page != t.page {
			break
		}
		subtotalled = subtotalled || earlier.level < t.level
		if earlier.level >= t.level {
			spans = append(spans, span{earlier.at, t.at})
			if t.level > partial {
				break
			}
		}
	}
	if !subtotalled || t.block != t.section {
		spans = append(spans, span{t.block.from, t.at})
	}
	spans = append(spans, span{t.page.from, t.at}, span{0, t.at})
	if t.block != t.section {
		spans = append(spans, t.section, span{t.page.from, t.section.to})
	}
	// Totals stand over their rows in a list that starts with one.
	if t.at == t.block.from || slices.ContainsFunc(near, func(e total) bool { return e.block == t.block && e.at == t.block.from && e.level == t.level }) {
		spans = append(spans, ahead(totals, at))
		if t.level > partial {
			spans = append(spans, span{t.at, t.page.to}, span{0, len(t.row.table.Rows)})
		}
	}
	return slices.DeleteFunc(spans, func(s span) bool { return s.from >= s.to })
}

// ahead returns the entries from a total to the next of its level.
func ahead(totals []total, at int) span {
	t := totals[at]
	for _, later := range totals[at+1:] {
		if later.page != t.page {
			break
		}
		if later.level >= t.level && later.at > t.at {
			return span{t.at, later.at}
		}
	}
	return span{t.at, t.page.to}
}

func (c *checker) check(t total, cell sheet.Cell, key Key, reaches []span, columns ...running) error {
	stated, err := t.row.figure(cell, key)
	if err != nil {
		return err
	}
	agrees := func(spans ...span) bool {
		return slices.ContainsFunc(columns, func(column running) bool {
			sum := column.over(spans...)
			if sum.rows > 0 && sum.agrees(stated) && !stated.Round(2).Equal(sum.all.Decimal()) {
				c.note("{0}: the total {1} leaves out hidden rows or adds unrounded amounts. All its rows come to {2}.", t.row.Place(), stated.StringFixed(2), sum.all)
			}
			return sum.rows > 0 && sum.agrees(stated)
		})
	}
	if slices.ContainsFunc(reaches, func(s span) bool { return agrees(s) }) || t.level == partial && agrees(c.group(t)...) {
		return nil
	}
	var sum tally
	if len(reaches) > 0 {
		sum = columns[0].over(reaches[0])
	}
	switch {
	case stated.IsZero() && (t.at == t.block.from || slices.ContainsFunc(c.totals, func(e total) bool { return e.at == t.at && e.row.Number < t.row.Number && t.level == partial })):
		return nil // of a wing with nobody in it
	case sum.unread > 0:
		c.note("{0}: the total could not be checked, since an amount in it cannot be read.", t.row.Place())
		return nil
	}
	return fault.Invalid("wrong_total", "The file gives a total of {0}, but its rows add up to {1}. A row may be missing or changed.", stated.StringFixed(2), sum.all)
}

// group returns the entries on a total's sheet that have what its label names: a
// wing, a category or a prisoner, whose rows need not stand together.
func (c *checker) group(t total) []span {
	if c.groups == nil {
		c.groups = map[string][]span{}
		for at, row := range c.Rows {
			for _, text := range distinct(row.own()) {
				if folded := Fold(text); !IsAmount(text) || folded == row.identity() {
					c.groups[folded] = append(c.groups[folded], span{at, at + 1})
				}
			}
		}
	}
	of := t.of
	if t.row.isNumbered() {
		of = t.row.identity()
	}
	return slices.DeleteFunc(slices.Compact(slices.Clone(c.groups[of])), func(s span) bool { return s.from < t.page.from || s.to > t.page.to })
}
