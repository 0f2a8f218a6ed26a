package ui

import (
	"bursar/domain/format/table"
)

// DateOrderField asks which of day and month comes first.
func DateOrderField(options *table.Options) *Field {
	return SelectField("date_order", "Order of dates", &options.DateOrder, Options("", table.DayFirst, table.MonthFirst, table.YearFirst)).
		Optional().Hint("Needed only for dates such as 01/02/2026.")
}

// DecimalMarkField asks whether a point or a comma starts the decimals.
func DecimalMarkField(options *table.Options) *Field {
	return SelectField("decimal_mark", "Decimal mark", &options.DecimalMark, Options("", table.DecimalPoint, table.DecimalComma)).
		Optional().Hint("Needed only for amounts such as 1.200.")
}
