// Package tableview shows how a list was read, and has the inputs that say how to read it.
package tableview

import (
	"bursar/domain/table"
	"bursar/views/ui"
)

// DateOrder asks which of day and month comes first.
func DateOrder(options *table.Options) *ui.Field {
	return ui.SelectField("date_order", "Order of dates", &options.DateOrder, ui.Options("", table.DayFirst, table.MonthFirst, table.YearFirst)).
		Optional().Hint("Needed only for dates such as 01/02/2026.")
}

// DecimalMark asks whether a point or a comma starts the decimals.
func DecimalMark(options *table.Options) *ui.Field {
	return ui.SelectField("decimal_mark", "Decimal mark", &options.DecimalMark, ui.Options("", table.DecimalPoint, table.DecimalComma)).
		Optional().Hint("Needed only for amounts such as 1.200.")
}
