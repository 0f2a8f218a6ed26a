package bankfile

import (
	"cmp"
	"slices"
	"strconv"
	"time"

	"bursar/domain/calendar"
	"bursar/domain/fault"
	"bursar/domain/format/sheet"
	"bursar/domain/format/table"
	"bursar/domain/money"
	"bursar/domain/phrase"
	"bursar/domain/statement"
)

func (r *sheetReader) atRow(row int, err error) error {
	return fault.At(phrase.Say("Row {0}", row), err)
}

// stated reads an amount that stands around the table.
func (r *sheetReader) stated(cell sheet.Cell) (money.Amount, error) {
	for _, field := range []Field{Balance, Amount, In, Out} {
		if r.Has(field.key()) {
			if amount, err := r.ParseAmount(cell, field.key()); err == nil {
				return amount, nil
			}
		}
	}
	return money.Parse(cell.Text) // a title is often text that no locale has touched
}

// takeFacts reads the currency, the period and the balances. Where every page
// states balances, the first opening and the last closing count.
func (d *draft) takeFacts(facts []fact) error {
	for _, f := range facts {
		switch f.label {
		case labelCurrency:
			d.Currency = cmp.Or(d.Currency, currencyIn(f.value.Text))
		case labelFrom:
			d.startAt(d.moments(f.value)[0])
		case labelTo:
			d.endAt(d.moments(f.value)[0])
		case labelPeriod:
			if ends := d.moments(f.value); ends[1].day != 0 {
				d.startAt(ends[0])
				d.endAt(ends[1])
			}
		case labelOpening, labelClosing:
			if table.IsBlank(f.value.Text) || masked.MatchString(f.value.Text) {
				continue
			}
			amount, err := d.stated(f.value)
			if err != nil {
				return d.atRow(f.row, err)
			}
			if f.label == labelClosing {
				d.Closing = &amount
			} else if d.Opening == nil {
				d.Opening = &amount
			}
		}
	}
	return nil
}

// moment is one end of a period.
type moment struct {
	day   calendar.Day
	clock table.Clock
}

func (d *draft) moments(cell sheet.Cell) (ends [2]moment) {
	for at, date := range datesIn(cell) {
		ends[at].day, ends[at].clock, _ = d.ParseMoment(date, d.day) // a period is of no use if it is in doubt
	}
	return ends
}

func (d *draft) startAt(start moment) {
	if d.From == 0 {
		d.From, d.StartsMidDay = start.day, start.clock.SinceMidnight >= time.Minute
	}
}

func (d *draft) endAt(end moment) {
	if end.day != 0 {
		d.To, d.EndsMidDay = end.day, !statement.TimeOfDay(end.clock).EndsDay()
	}
}

// checkTotals compares the sums that the file states with its lines. Banks differ
// in where they count a reversal, and in whether each page has its own sum.
func (d *draft) checkTotals(facts []fact) {
	in, out := d.Totals()
	var inColumn, outColumn money.Amount
	for _, s := range d.columns {
		inColumn, outColumn = inColumn+s.in, outColumn+s.out
	}
	check := func(label table.Key, sums ...money.Amount) {
		agrees := func(stated money.Amount) bool {
			return slices.ContainsFunc(sums, func(sum money.Amount) bool { return sum.Abs() == stated.Abs() })
		}
		var last, all money.Amount
		row := 0
		for _, f := range facts {
			if f.label != label {
				continue
			}
			if amount, err := d.stated(f.value); err == nil {
				if agrees(amount) {
					return
				}
				last, all, row = amount.Abs(), all+amount, f.row
			}
		}
		if row != 0 && !agrees(all) {
			d.WarnUnbalanced("Row {0} states a total of {1}, but the lines come to {2}.", row, last, sums[0].Abs())
		}
	}
	check(labelTotalIn, in, inColumn)
	check(labelTotalOut, out, outColumn)
	if !d.sided {
		check(labelTotalNet, in-out, in+out, inColumn+outColumn)
	}
	for _, f := range facts {
		if count, err := strconv.Atoi(f.value.Text); f.label == labelCount && err == nil && count != len(d.Lines) && count != len(d.Lines)+d.notBooked {
			d.WarnCount(count, len(d.Lines))
			break
		}
	}
}
