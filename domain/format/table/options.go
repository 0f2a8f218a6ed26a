package table

import (
	"bursar/domain/format/charset"
	"bursar/domain/phrase"
)

// Options answer what a file leaves open. The zero value answers nothing, so
// that an ambiguous file is refused.
type Options struct {
	DateOrder   DateOrder   `json:"date_order,omitempty"`
	DecimalMark DecimalMark `json:"decimal_mark,omitempty"`
	// Columns has the heading that a person chose for a key, or NoColumn.
	Columns map[Key]string `json:"columns,omitempty"`
	Hidden  HiddenRows     `json:"hidden_rows,omitempty"`
	Figures Figures        `json:"figures,omitempty"`
	// Sheets are the names of the only ones to read.
	Sheets   []string         `json:"sheets,omitempty"`
	Encoding charset.Encoding `json:"encoding,omitempty"`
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

// NoColumn is the choice to read no column for a key.
const NoColumn = "-"

// HiddenRows says what to do with the rows that a workbook hides.
type HiddenRows string

// The answers about hidden rows.
const (
	Include  HiddenRows = "include"
	LeaveOut HiddenRows = "leave-out"
)

// Label names the answer for people.
func (h HiddenRows) Label() phrase.Text {
	switch h {
	case Include:
		return "Include the hidden rows"
	case LeaveOut:
		return "Leave the hidden rows out"
	}
	return "Ask if there are any"
}

// Figures says how to read an amount whose format hides whole fen, such as 123.45 shown as 123.
type Figures string

// The answers about such amounts.
const (
	AsShown  Figures = "shown"
	AsStored Figures = "stored"
)

// Label names the answer for people.
func (f Figures) Label() phrase.Text {
	switch f {
	case AsShown:
		return "As the workbook shows them"
	case AsStored:
		return "As the cells hold them, to the fen"
	}
	return "Ask if there are any"
}
