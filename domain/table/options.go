package table

import "bursar/domain/phrase"

// Options settle what a file leaves open. The zero value settles nothing, so
// that an ambiguous file is refused.
type Options struct {
	DateOrder   DateOrder   `json:"date_order,omitempty"`
	DecimalMark DecimalMark `json:"decimal_mark,omitempty"`
}

// DateOrder says how to read a date such as 01/02/03.
type DateOrder string

// The orders of a date's parts.
const (
	DayFirst   DateOrder = "dmy"
	MonthFirst DateOrder = "mdy"
	YearFirst  DateOrder = "ymd"
)

// Label names the order for people.
func (o DateOrder) Label() phrase.Text {
	switch o {
	case DayFirst:
		return "Day, month, year"
	case MonthFirst:
		return "Month, day, year"
	case YearFirst:
		return "Year, month, day"
	}
	return "As the file shows"
}

// DecimalMark says how to read an amount such as 1.200.
type DecimalMark string

// The marks before the fen.
const (
	DecimalPoint DecimalMark = "point"
	DecimalComma DecimalMark = "comma"
)

// Label names the mark for people.
func (m DecimalMark) Label() phrase.Text {
	switch m {
	case DecimalPoint:
		return "Point, as in 1,020.50"
	case DecimalComma:
		return "Comma, as in 1.020,50"
	}
	return "As the file shows"
}
