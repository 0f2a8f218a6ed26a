package bankfile

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"bursar/domain/format/sheet"
	"bursar/domain/format/table"
	"bursar/domain/money"
	"bursar/domain/statement"
)

// What a proof may try before a person is asked.
const maxNumberColumns, maxReadings = 16, 4

// proof is a reading of a table with unknown headings under which every running balance follows from the one before.
type proof struct {
	header     table.Header
	statements []statement.Statement
}

// readProven reads a book if each of its tables has a proof, and else returns nil.
func readProven(book *sheet.Book, sheets []unmerged, options table.Options) (all []statement.Statement) {
	for _, s := range sheets {
		found, ok := prove(book, s, options)
		if !ok && slices.ContainsFunc(s.Rows, isLineLike) {
			return nil
		}
		warnOverlaps(all, found.statements, s.Name)
		all = append(all, found.statements...)
	}
	return all
}

// prove returns the one reading of a sheet that its balances bear out.
func prove(book *sheet.Book, s unmerged, options table.Options) (proof, bool) {
	places := possibleHeaders(s.Rows)
	for _, at := range places[:min(len(places), maxCandidates)] {
		named := known().columns.Header(s.Rows[at].Texts())
		named.At = at
		named = preferVisible(named, s.HiddenColumns)
		if next := s.Rows[at+1]; !isLineLike(next) && !slices.ContainsFunc(next.Texts(), table.IsAmount) && next.Len() >= len(named.Cells) {
			continue // the header is the row below
		}
		dropAnnotations(named)
		var proofs []proof
		for _, header := range readings(book, s.withDates(), named, options) {
			if statements, err := s.read(book, header, options); err == nil && addsUp(statements, named) && !hasLineAbove(s.Sheet, header) {
				proofs = append(proofs, proof{header, statements})
			}
		}
		if len(proofs) == 1 {
			proofs[0].warn()
			return proofs[0], !slices.ContainsFunc(proofs[0].header.Columns[Amount.key()], func(position int) bool { return slices.Contains(s.HiddenColumns, position) })
		}
	}
	return proof{}, false
}

// addsUp also wants money out, or a column that is headed as the balance: a running total of payments rises as well.
func addsUp(statements []statement.Statement, named table.Header) bool {
	return !slices.ContainsFunc(statements, func(s statement.Statement) bool {
		_, out := s.Totals()
		return leastBreaks(s) > 0 || out == 0 && !named.Has(Balance.key())
	})
}

func hasLineAbove(s sheet.Sheet, header table.Header) bool {
	return slices.ContainsFunc(s.Rows[:header.At], func(row sheet.Row) bool {
		return isLineLike(row) && table.IsAmount(row.Cell(header.Columns[Balance.key()][0]).Text)
	})
}

func (p proof) warn() {
	title := func(field Field) string { return cellAt(p.header.Cells, p.header.Columns[field.key()][0]) }
	s := &p.statements[0]
	if p.header.Has(Amount.key()) {
		s.Warn("The headings are not known, but the running balance in “{0}” proves that “{1}” is the amount.", title(Balance), title(Amount))
	} else {
		s.Warn("The headings are not known, but the running balance in “{0}” proves that “{1}” is money in and “{2}” money out.", title(Balance), title(In), title(Out))
	}
	used := slices.Concat(slices.Collect(maps.Values(p.header.Columns))...)
	var unread []string
	for position, cell := range p.header.Cells {
		if cell != "" && !slices.Contains(used, position) {
			unread = append(unread, cell)
		}
	}
	if len(unread) > 0 {
		s.Warn("These columns are not known: {0}. If one has names, memos or serials, say so under “Say how to read it”.", strings.Join(unread, ", "))
	}
}

// readings returns the headers under which the balance moves by the size of each amount. Signs are left to the reader.
func readings(book *sheet.Book, s sheet.Sheet, named table.Header, options table.Options) (headers []table.Header) {
	byPlace := table.Header{At: named.At, Height: 1, Cells: named.Cells, Columns: map[table.Key][]int{}}
	for position := range named.Cells {
		byPlace.Columns[placeKey(position)] = []int{position}
	}
	t := table.New(book, s, byPlace, options)
	t.Keep(func(row table.Row) bool {
		return isLineLike(*row.Row) && !slices.ContainsFunc(row.Texts(), func(text string) bool {
			return labelOf(text) == labelOpening || labelOf(text) == labelClosing
		})
	})
	day, dated := dayColumn(t, named)
	numbers := numberColumns(t, named, day)
	if !dated || len(t.Rows) < 3 {
		return nil
	}
	add := func(columns map[Field]int) {
		header := table.Header{At: named.At, Height: 1, Cells: named.Cells, Columns: maps.Clone(named.Columns)}
		maps.DeleteFunc(header.Columns, func(key table.Key, _ []int) bool { return isMoney(key) })
		if !named.Has(Day.key()) && !named.Has(Time.key()) {
			header.Columns[Day.key()] = []int{day}
		}
		for field, position := range columns {
			if !mayHold(known().columns.Key(named.Cells[position]), field) {
				return
			}
			header.Columns[field.key()] = []int{position}
		}
		if !slices.ContainsFunc(headers, func(other table.Header) bool { return maps.EqualFunc(other.Columns, header.Columns, slices.Equal) }) {
			headers = append(headers, header)
		}
	}
	for range 2 { // oldest first, then newest first
		for _, balance := range numbers {
			switch moving := movers(numbers, balance); len(moving) {
			case 1:
				add(map[Field]int{Balance: balance.position, Amount: moving[0]})
			case 2:
				add(map[Field]int{Balance: balance.position, In: moving[0], Out: moving[1]})
				add(map[Field]int{Balance: balance.position, In: moving[1], Out: moving[0]})
			}
		}
		for _, column := range numbers {
			slices.Reverse(column.values)
		}
	}
	if len(headers) > maxReadings {
		return nil
	}
	return headers
}

func placeKey(position int) table.Key { return table.Key(strconv.Itoa(position)) }

func isMoney(key table.Key) bool {
	return slices.Contains([]Field{Amount, In, Out, Balance}, Field(key))
}

// mayHold keeps a proof from overruling a heading that is known.
func mayHold(heading table.Key, field Field) bool {
	return heading == "" || heading == field.key() || heading == Amount.key() && field != Balance || heading == In.key() && field == Amount
}

// dayColumn returns the column that is headed as the date, or else the only one with a date in every row.
func dayColumn(t *table.Table, named table.Header) (int, bool) {
	if headed := slices.Concat(named.Columns[Day.key()], named.Columns[Time.key()]); len(headed) > 0 {
		return headed[0], true
	}
	var found []int
	for position, cell := range named.Cells {
		if known().columns.Key(cell) == "" && !slices.ContainsFunc(t.Rows, func(row table.Row) bool { return !table.IsDate(row.Cell(position)) }) {
			found = append(found, position)
		}
	}
	if len(found) != 1 {
		return 0, false
	}
	return found[0], true
}

// numberColumn is a column of nothing but amounts, with zero for a blank.
type numberColumn struct {
	position int
	values   []money.Amount
	headed   bool // as money in or out
}

func numberColumns(t *table.Table, named table.Header, day int) (columns []numberColumn) {
	for position, cell := range named.Cells {
		key := known().columns.Key(cell)
		if position == day || key != "" && !isMoney(key) {
			continue
		}
		column := numberColumn{position: position, headed: key == In.key() || key == Out.key()}
		for _, row := range t.Rows {
			amount, err := row.Amount(placeKey(position))
			if err != nil && !row.Blank(placeKey(position)) {
				break
			}
			column.values = append(column.values, amount)
		}
		if len(column.values) == len(t.Rows) {
			columns = append(columns, column)
		}
		if len(columns) > maxNumberColumns {
			return nil
		}
	}
	return columns
}

// movers returns the columns that between them give each step of a balance once, and the first line an
// amount. Steps that are all alike prove nothing, since a row number has them too.
func movers(numbers []numberColumn, balance numberColumn) (positions []int) {
	step := func(row int) money.Amount { return balance.values[row] - balance.values[row-1] }
	given := make([]int, len(balance.values))
	for _, column := range numbers {
		fits, borneOut := column.position != balance.position, column.headed
		for row := 1; row < len(given) && fits; row++ {
			if value := column.values[row]; value != 0 {
				fits, borneOut = value.Abs() == step(row).Abs(), true
			}
		}
		if !fits || !borneOut {
			continue
		}
		positions = append(positions, column.position)
		for row, value := range column.values {
			if value != 0 {
				given[row]++
			}
		}
	}
	varied := false
	for row := 1; row < len(given); row++ {
		if given[row] != 1 && step(row) != 0 {
			return nil
		}
		varied = varied || step(row) != step(1)
	}
	if !varied || given[0] != 1 {
		return nil
	}
	return positions
}
