package table

import (
	"slices"

	"bursar/domain/calendar"
	"bursar/domain/fault"
	"bursar/domain/format/charset"
	"bursar/domain/format/sheet"
)

// DateHints are what a reader knows of a file's dates beyond the table.
type DateHints struct {
	// Order is used where the column itself allows several.
	Order DateOrder
	// Recent says that no date is from before 2000, so that the year 69 is the
	// Buddhist 2569, and that the dates lie close together.
	Recent bool
	// Others are more dates from the same file, such as its period.
	Others []sheet.Cell
}

// Day reads the cell as a date, and ignores a time after it. The order of day
// and month is decided once for the whole column.
func (r Row) Day(key Key) (calendar.Day, error) {
	day, _, err := r.Moment(key)
	return day, err
}

// Moment reads the cell as a date with the time after it, if there is one.
func (r Row) Moment(key Key) (calendar.Day, Clock, error) {
	if r.Blank(key) {
		return 0, Clock{}, r.At(key, errBlank)
	}
	day, clock, err := r.table.ParseMoment(r.cell(key), key)
	return day, clock, r.At(key, err)
}

// IsDate reports whether the cell is spelled like a date, be it a real one or not.
func IsDate(cell sheet.Cell) bool {
	_, ok := splitDate(cell)
	return ok
}

// NumberedDay returns the day that a workbook's number stands for if it is a date, and otherwise zero.
func NumberedDay(cell sheet.Cell, from1904 bool) calendar.Day {
	if written, ok := splitDate(cell); ok && cell.Numeric && written.serial != 0 {
		return fromSerial(written.serial, from1904)
	}
	return 0
}

// ParseMoment reads any cell in the way that the column of key is written.
func (t *Table) ParseMoment(cell sheet.Cell, key Key) (calendar.Day, Clock, error) {
	written, ok := splitDate(cell)
	var days [len(dateOrders)]calendar.Day
	if ok {
		days = t.readings(written)
	}
	day := slices.Max(days[:])
	if day != 0 && !written.unambiguous() {
		order := t.dateOrder(key)
		if at := slices.Index(dateOrders[:], order); at >= 0 {
			day = days[at]
		} else if other := slices.IndexFunc(days[:], func(d calendar.Day) bool { return d != 0 && d != day }); other >= 0 {
			return 0, Clock{}, fault.Invalid(CodeAmbiguousDate,
				"“{0}” may be {1} or {2}. Say whether the day or the month comes first, or write dates like 2026-12-01.", cell.Text, days[other], day)
		}
		if day == 0 {
			return 0, Clock{}, fault.Invalid("invalid_date", "“{0}” is not a date in the order of the others ({1}).", cell.Text, order)
		}
	}
	if day == 0 {
		return 0, Clock{}, fault.Invalid("invalid_date", "“{0}” is not a date. Write it like 2026-12-01.", charset.Excerpt(cell.Text))
	}
	return day, written.clock, nil
}

var dateOrders = [...]DateOrder{DayFirst, MonthFirst, YearFirst}

// dateOrder returns what the options, the column or the hints say, or "".
func (t *Table) dateOrder(key Key) DateOrder {
	if t.options.DateOrder != "" {
		return t.options.DateOrder
	}
	order, decided := t.orders[key]
	if !decided {
		order = t.inferOrder(key)
		t.orders[key] = order
	}
	return order
}

func (t *Table) inferOrder(key Key) DateOrder {
	var fits [len(dateOrders)]int
	var first, last [len(dateOrders)]calendar.Day
	hint := t.Hints.Order
	count := func(cell sheet.Cell) {
		written, ok := splitDate(cell)
		if !ok || written.unambiguous() {
			return
		}
		if written.dayFirstByCustom {
			hint = DayFirst
		}
		for at, day := range t.readings(written) {
			if day == 0 {
				continue
			}
			if fits[at]++; fits[at] == 1 {
				first[at] = day
			}
			first[at], last[at] = min(first[at], day), max(last[at], day)
		}
	}
	for _, row := range t.Rows {
		for _, position := range row.part.Columns[key] {
			count(row.Cell(position))
		}
	}
	for _, cell := range t.Hints.Others {
		count(cell)
	}
	var possible, compact []DateOrder
	for at, order := range dateOrders {
		if fits[at] == slices.Max(fits[:]) {
			possible = append(possible, order)
			// Days taken for years scatter a month over decades.
			if last[at]-first[at] < 2*366 {
				compact = append(compact, order)
			}
		}
	}
	switch {
	case len(possible) == 1:
		return possible[0]
	case slices.Contains(possible, hint):
		return hint
	case len(compact) == 1 && t.Hints.Recent:
		return compact[0]
	}
	return ""
}

// readings returns the day that each order makes of a date, or 0.
func (t *Table) readings(w writtenDate) (days [len(dateOrders)]calendar.Day) {
	if w.serial != 0 {
		days[0] = fromSerial(w.serial, t.book.From1904)
		return days
	}
	for at, places := range [...][3]int{{2, 1, 0}, {2, 0, 1}, {0, 1, 2}} {
		year, month, day := w.parts[places[0]], w.parts[places[1]], w.parts[places[2]]
		if month.digits > 2 || day.digits > 2 || day.named || year.named || w.yearFirst && dateOrders[at] != YearFirst {
			continue
		}
		days[at] = realDay(fullYear(year, w.thai || t.Hints.Recent), month.value, day.value)
	}
	return days
}
