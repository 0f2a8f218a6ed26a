package prisoner

import (
	"cmp"
	"slices"

	"bursar/domain/fault"
	"bursar/domain/format/table"
	"bursar/domain/money"
)

// payColumns says which column holds each figure of a sheet's wages. An empty key is none.
type payColumns struct {
	gross, deduction, reserve, net table.Key
	// stated means that the list has fixed the reserve, so the setting takes nothing more.
	stated bool
	// withheld is the percent that lies between gross and net, where the reserve has no column.
	withheld int
}

// payBySheet decides for each sheet, since workshops do not all use one form.
func (r *batchReader) payBySheet() (map[string]payColumns, error) {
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

func (r *batchReader) payOf(rows []table.Row) (payColumns, error) {
	filled := func(key table.Key) table.Key {
		if slices.ContainsFunc(rows, func(row table.Row) bool { return !row.Blank(key) }) {
			return key
		}
		return ""
	}
	chose := func(key table.Key) bool { return r.chosen[key] != "" && filled(key) != "" }
	p := payColumns{gross: filled(grossKey), deduction: filled(deductionKey), reserve: filled(reserveKey), net: filled(netKey)}
	plain := filled(amountKey)
	ask := func(key table.Key, question *fault.Error) (payColumns, error) { return p, rows[0].At(key, question) }

	// An answer confirms every column, so the amount overrules only where it was chosen in place of one.
	overrules := chose(amountKey) && (!chose(netKey) || r.chosen[amountKey] == r.chosen[netKey] || r.chosen[amountKey] == r.chosen[grossKey])
	percent := r.rules.WageReservePercent
	asNet := payColumns{gross: p.gross, deduction: p.deduction, net: amountKey, stated: true, withheld: percent}
	// Otherwise a plain amount is whichever of gross and net the list does not name.
	switch {
	case p.reserve == "" && overrules && asNet.withholds(rows, percent):
		return asNet, nil // the choice may be remembered from a month when nothing was kept back
	case p.reserve == "" && (overrules || p.gross == "" && p.net == ""):
		return payColumns{gross: amountKey}, nil
	case plain == "", p.gross != "" && p.net != "":
	case p.net != "":
		if r.Title(amountKey) != r.Title(netKey) {
			p.gross = plain
		}
	case p.gross != "":
		if r.Title(amountKey) != r.Title(grossKey) {
			p.net = plain
		}
	default:
		return ask(amountKey, fault.Invalid("ambiguous_column", "The list has a reserve, and does not say whether this amount includes it. Choose the column as gross pay or as net pay."))
	}

	// A deduction that is always the site's percent may be the reserve by another name.
	likeReserve := func(whole, gap, _ money.Amount) bool { return reserveAgrees(gap, whole, percent) }
	deductedOnly := func(_, gap, deducted money.Amount) bool { return gap == 0 || gap == deducted }
	switch {
	case p.net == "" && !chose(deductionKey) && slices.ContainsFunc(rows, func(row table.Row) bool { return !(&cells{Row: row}).zero(p.deduction) }):
		return ask(deductionKey, fault.Invalid("ambiguous_column",
			"The list has no net pay, and does not say whether this is still to be deducted. Choose the column as other deductions if it is, or no column if it is not."))
	case p.reserve != "":
		p.stated = true
	case p.net == "":
	case percent == 0:
		p.gross = ""
	case p.everyGap(rows, func(_, _, _ money.Amount) bool { return false }):
		// Nobody on this sheet has any pay, so there is nothing to ask.
	case p.withholds(rows, percent):
		p.stated, p.withheld = true, percent
	case p.gross != "" && p.everyGap(rows, deductedOnly) && (p.deduction == "" || !p.everyGap(rows, likeReserve)):
		// Nothing has been kept back, so the setting applies to the net pay.
	case chose(netKey):
		p.gross, p.stated = "", true
	default:
		return ask(p.net, fault.Invalid(table.Unclear(p.net),
			"The list does not say whether the release reserve has been taken from this. Choose the column as the amount to have {0}% of it reserved, or as net pay to leave all of it free.", percent))
	}
	return p, nil
}

// gapTest judges what lies between a row's gross and net pay.
type gapTest func(whole, gap, deducted money.Amount) bool

// gaps counts the rows that pass the test and those that fail it, of those that have pay and can be read.
func (p payColumns) gaps(rows []table.Row, fits gapTest) (passed, failed int) {
	for _, row := range rows {
		c := cells{Row: row}
		whole, paid, deducted := c.optional(p.gross), c.optional(p.net), c.optional(p.deduction)
		switch {
		case c.err != nil || paid == 0:
		case fits(whole, whole-paid, deducted):
			passed++
		default:
			failed++
		}
	}
	return passed, failed
}

func (p payColumns) everyGap(rows []table.Row, fits gapTest) bool {
	_, failed := p.gaps(rows, fits)
	return failed == 0
}

// withholds reports whether most rows have had the reserve taken. The rest are then
// refused one by one, so that a slip in one row does not decide everybody's reserve.
func (p payColumns) withholds(rows []table.Row, percent int) bool {
	passed, failed := p.gaps(rows, func(whole, gap, deducted money.Amount) bool {
		_, shown := withheldReserve(whole, gap, deducted, percent)
		return shown
	})
	return percent > 0 && p.gross != "" && passed > failed
}

// withheldReserve returns the reserve that a gap shows, be it taken before the deduction or
// after, or else the reserve that the gap should have had.
func withheldReserve(whole, gap, deducted money.Amount, percent int) (kept money.Amount, shown bool) {
	if kept = gap - deducted; kept >= 0 && (reserveAgrees(kept, whole, percent) || reserveAgrees(kept, whole-deducted, percent)) {
		return kept, true
	}
	if gap >= 0 && gap != deducted && reserveAgrees(gap, whole, percent) {
		return gap, true // the gross pay is already less the deduction
	}
	return whole.Percent(percent), false
}

// reserveAgrees reports whether a reserve is the percent of a wage, whichever way the odd fen went.
func reserveAgrees(reserve, wage money.Amount, percent int) bool {
	return (reserve*100 - wage*money.Amount(percent)).Abs() < 100
}

// read sets the line's amount, which is all that the prisoner gets, free and reserved.
// It returns the gross pay.
func (p payColumns) read(c *cells, line *BatchLine) (whole money.Amount) {
	if c.nothing = c.zero(p.net) && c.zero(p.gross) && c.zero(p.reserve); c.nothing {
		return 0
	}
	deducted := c.optional(p.deduction)
	line.Stated, line.Reserve = p.stated, c.optional(p.reserve)
	paid, typed := c.amount(cmp.Or(p.net, p.gross))
	if p.net == "" {
		whole, line.Amount = paid, paid-deducted
	} else {
		if whole = c.optional(p.gross); p.withheld > 0 {
			line.Reserve, _ = withheldReserve(whole, whole-paid, deducted, p.withheld)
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
