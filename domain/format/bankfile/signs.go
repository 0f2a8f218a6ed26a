package bankfile

import (
	"slices"

	"bursar/domain/fault"
	"bursar/domain/format/table"
	"bursar/domain/money"
	"bursar/domain/statement"
)

// decideSigns gives each line its amount. A minus on money out undoes a payment
// at some banks and merely repeats "out" at others: running balances decide, or
// else the layout, or else what most lines have.
func (d *draft) decideSigns() error {
	plain, minus := 0, 0
	for _, s := range d.columns {
		if s.out > 0 {
			plain++
		} else if s.out < 0 {
			minus++
		}
	}
	outSign := money.Amount(-1)
	if minus > plain && !d.layout.MinusReverses {
		outSign = 1
	}
	d.applySign(outSign)
	if minus > 0 {
		usual := leastBreaks(d.Statement)
		if d.applySign(-outSign); leastBreaks(d.Statement) >= usual {
			d.applySign(outSign)
		}
	}
	marked := d.sided || d.Has(Direction.key())
	for at, s := range d.columns {
		if line := &d.Lines[at]; marked && (s.out != 0 && line.Amount > 0 || s.in < 0 && d.sided) {
			line.Reversal = true
		}
	}
	if !marked && !d.plus && len(d.Lines) > 0 && !slices.ContainsFunc(d.columns, func(s sides) bool { return s.in < 0 }) {
		return d.signByBalances()
	}
	return nil
}

func (d *draft) applySign(outSign money.Amount) {
	for at, s := range d.columns {
		d.Lines[at].Amount = s.in + outSign*s.out
	}
}

// signByBalances handles amounts that have neither a sign nor a mark.
func (d *draft) signByBalances() error {
	if slices.ContainsFunc(d.Lines, func(line statement.Line) bool { return line.Balance == nil }) {
		if d.Opening == nil || d.Closing == nil {
			d.Unsigned = statement.AllUnsigned
			d.Warn(statement.AllMoneyIn)
		}
		return nil
	}
	if d.Opening == nil {
		d.Unsigned = statement.FirstUnsigned
	}
	// Equal payments out, taken backwards, look like deposits: so dates set the order.
	order := fileOrder(len(d.Lines))
	if trend(d.Lines) < 0 {
		slices.Reverse(order)
	}
	if trend(d.Lines) == 0 && leastBreaks(d.Statement) == 0 {
		return nil
	}
	var out []int
	before := d.Opening
	for _, at := range order {
		line := d.Lines[at]
		if before != nil && *before-line.Amount == *line.Balance && line.Amount != 0 {
			out = append(out, at)
		} else if before != nil && *before+line.Amount != *line.Balance {
			return nil // the check of balances will say where
		}
		before = line.Balance
	}
	if len(out) > 0 && d.Opening == nil {
		return fault.Invalid("unknown_direction", "The amounts have no sign, and with no opening balance nothing shows whether this line is money in or out.").At(d.rows[order[0]].Place())
	}
	for _, at := range out {
		d.Lines[at].Amount = -d.Lines[at].Amount
	}
	return nil
}

// findDirection takes a column of any name for the direction if it holds nothing
// but such words as 借 and 贷. Where nothing else could show money out, one such
// word is enough, and the lines with other words are refused.
func (r *sheetReader) findDirection() {
	if r.sided || r.Has(Direction.key()) || len(r.Rows) == 0 {
		return
	}
	unsigned := !r.Has(Balance.key()) && !slices.ContainsFunc(r.Rows, func(row table.Row) bool {
		amount, _ := row.Amount(Amount.key())
		return amount < 0
	})
	for _, fits := range []func(position int) bool{
		func(position int) bool {
			return !slices.ContainsFunc(r.Rows, func(row table.Row) bool { return signOf(row.Cell(position).Text) == 0 }) &&
				slices.ContainsFunc(r.Rows, func(row table.Row) bool { return row.Cell(position).Text != "-" })
		},
		func(position int) bool {
			return unsigned && slices.ContainsFunc(r.Rows, func(row table.Row) bool { return wordOf(row.Cell(position).Text) == wordOut })
		},
	} {
		for position := range max(len(r.Cells), r.Rows[0].Len()) {
			if key := known().columns.Key(cellAt(r.Cells, position)); (key == "" || key == Memo.key() && unsigned) && fits(position) {
				r.Columns[Direction.key()] = []int{position}
				r.Keep(func(table.Row) bool { return true })
				return
			}
		}
	}
}
