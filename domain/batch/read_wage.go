package batch

import (
	"cmp"
	"slices"

	"bursar/domain/fault"
	"bursar/domain/money"
	"bursar/domain/table"
)

// payColumns says which column holds each figure of a sheet's wages. An empty key is none.
type payColumns struct {
	gross, deduction, reserve, net table.Key
	// stated means that the list has settled the reserve, so the setting takes nothing more.
	stated bool
	// withheld means that the reserve has no column, and is what lies between gross and net.
	withheld bool
}

// payBySheet decides for each sheet, since workshops do not all use one form.
func (r *reader) payBySheet() (map[string]payColumns, error) {
	sheets, pay := map[string][]table.Row{}, map[string]payColumns{}
	var names []string
	for _, row := range r.Rows {
		if sheets[row.Sheet()] == nil {
			names = append(names, row.Sheet())
		}
		sheets[row.Sheet()] = append(sheets[row.Sheet()], row)
	}
	for _, name := range names {
		columns, err := r.payOf(sheets[name])
		if err != nil {
			return nil, err
		}
		pay[name] = columns
	}
	return pay, nil
}

func (r *reader) payOf(rows []table.Row) (payColumns, error) {
	filled := func(key table.Key) table.Key {
		if slices.ContainsFunc(rows, func(row table.Row) bool { return !row.Blank(key) }) {
			return key
		}
		return ""
	}
	chose := func(key table.Key) bool { return r.chosen[key] != "" && filled(key) != "" }
	p := payColumns{gross: filled(gross), deduction: filled(deduction), reserve: filled(reserve), net: filled(net)}
	plain := filled(amount)
	ask := func(key table.Key, question *fault.Error) (payColumns, error) { return p, rows[0].At(key, question) }

	// An answer confirms every column, so the amount overrules only where it was chosen in place of one.
	overrules := chose(amount) && (!chose(net) || r.chosen[amount] == r.chosen[net] || r.chosen[amount] == r.chosen[gross])
	// Otherwise a plain amount is whichever of gross and net the list does not name.
	switch {
	case p.reserve == "" && (overrules || p.gross == "" && p.net == ""):
		return payColumns{gross: amount}, nil
	case plain == "", p.gross != "" && p.net != "":
	case p.net != "":
		if r.Title(amount) != r.Title(net) {
			p.gross = plain
		}
	case p.gross != "":
		if r.Title(amount) != r.Title(gross) {
			p.net = plain
		}
	default:
		return ask(amount, fault.Invalid("ambiguous_column", "The list has a reserve, and does not say whether this amount includes it. Choose the column as gross pay or as net pay."))
	}

	percent := r.rules.WageReservePercent
	switch {
	case p.net == "" && !chose(deduction) && slices.ContainsFunc(rows, func(row table.Row) bool { return !(&cells{Row: row}).zero(p.deduction) }):
		return ask(deduction, fault.Invalid("ambiguous_column",
			"The list has no net pay, and does not say whether this is still to be deducted. Choose the column as other deductions if it is, or no column if it is not."))
	case p.reserve != "":
		p.stated = true
	case p.net == "":
	case percent == 0:
		p.gross = ""
	case p.gross != "" && p.everyGap(rows, func(whole, gap, _ money.Amount) bool { return gap >= 0 && Agrees(gap, whole, percent) }):
		p.stated, p.withheld = true, true
	case p.gross != "" && p.everyGap(rows, func(_, gap, deducted money.Amount) bool { return gap == 0 || gap == deducted }):
		// Nothing has been kept back, so the setting applies to the net pay.
	case chose(net):
		p.gross, p.stated = "", true
	default:
		return ask(p.net, fault.Invalid("ambiguous_column",
			"The list does not say whether the release reserve has been taken from this. Choose the column as the amount to have {0}% of it reserved, or as net pay to leave all of it free.", percent))
	}
	return p, nil
}

// everyGap reports whether what lies between gross and net fits, in every row that can be read.
func (p payColumns) everyGap(rows []table.Row, fits func(whole, gap, deducted money.Amount) bool) bool {
	return !slices.ContainsFunc(rows, func(row table.Row) bool {
		c := cells{Row: row}
		whole := c.optional(p.gross)
		return !fits(whole, whole-c.optional(p.net), c.optional(p.deduction)) && c.err == nil && !c.Blank(p.net)
	})
}

// Agrees reports whether a reserve is the percent of a wage, whichever way the odd fen went.
func Agrees(reserve, wage money.Amount, percent int) bool {
	return (reserve*100 - wage*money.Amount(percent)).Abs() < 100
}

// read sets the line's amount, which is all that the prisoner gets, free and reserved.
// It returns the gross pay.
func (p payColumns) read(c *cells, line *Line) (whole money.Amount) {
	if c.nothing = c.zero(p.net) && c.zero(p.gross) && c.zero(p.reserve); c.nothing {
		return 0
	}
	deducted := c.optional(p.deduction)
	line.Stated, line.Reserve = p.stated, c.optional(p.reserve)
	paid, typed := c.amount(cmp.Or(p.net, p.gross))
	if p.net == "" {
		whole, line.Amount = paid, paid-deducted
	} else {
		if whole = c.optional(p.gross); p.withheld {
			line.Reserve = whole - paid
		}
		line.Amount = paid + line.Reserve
	}
	switch {
	case c.err != nil && paid == 0:
		line.Amount, line.Typed = 0, typed
	// A deduction may have been made before the gross pay was worked out, or after.
	case p.net != "" && p.gross != "" && !c.Blank(p.gross) && whole != line.Amount && whole-deducted != line.Amount:
		c.fail(c.At(p.gross, fault.Invalid("wrong_net", "Gross pay of {0}, less a reserve of {1} and deductions of {2}, is not the net pay of {3}.",
			whole, line.Reserve, deducted, paid)))
	case line.Reserve < 0 || line.Reserve > max(line.Amount, 0):
		c.fail(c.At(cmp.Or(p.reserve, p.net), fault.Invalid("wrong_reserve", "The reserve must be from nothing to the whole wage.")))
	case line.Amount == 0 && c.err == nil:
		c.nothing = true
	}
	return whole
}
