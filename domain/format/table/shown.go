package table

import (
	"strings"

	"github.com/shopspring/decimal"

	"bursar/domain/fault"
	"bursar/domain/format/sheet"
	"bursar/domain/money"
)

// noisePlaces is where the noise of a spreadsheet's binary arithmetic starts, far below a fen.
const noisePlaces = 6

// amount reads a cell as the person sees it: in the list's unit, and rounded to the
// fen if its format does that. A statement's figures are the bank's, and stay as stored.
func (r Row) amount(cell sheet.Cell, key Key) (money.Amount, error) {
	power := r.part.scale[key]
	switch {
	case r.table.schema == nil, cell.Shown == "" && power == 0 && !cell.Merged:
		return r.table.ParseAmount(cell, key)
	case cell.Merged && isMoney(cell):
		return 0, fault.Invalid(codeMergedAmount, "The amount {0} is in a cell merged over several rows or columns. Give each its own amount.", cell.Text)
	}
	stored, err := r.figure(cell, key)
	if err != nil {
		return 0, err
	}
	stored = stored.Round(noisePlaces)
	shown, err := decimal.NewFromString(cell.Shown)
	if err != nil {
		return money.FromDecimal(stored)
	}
	// Red or brackets may stand for the minus.
	if shown = shown.Shift(power).Abs(); stored.IsNegative() {
		shown = shown.Neg()
	}
	switch {
	case shown.Equal(stored.Round(2)), shown.Equal(stored), !shown.Equal(shown.Round(2)), r.table.options.Figures == AsShown:
		return money.FromDecimal(shown)
	case r.table.options.Figures == AsStored:
		return money.FromDecimal(stored.Round(2))
	case shown.Exponent() <= -2 && shown.Sub(stored).Abs().LessThan(money.Amount(1).Decimal()):
		return money.FromDecimal(shown) // half a fen, which binary arithmetic may round either way
	}
	return 0, fault.Invalid(codeRoundedAmount, "The cell holds {0} but shows {1}. Say which is meant, or show two decimals.", cell.Text, cell.Shown)
}

// figure returns all the digits of a cell, in yuan.
func (r Row) figure(cell sheet.Cell, key Key) (decimal.Decimal, error) {
	written, mark, err := r.table.spelling(cell, key)
	if err != nil {
		return decimal.Zero, err
	}
	if strings.HasSuffix(cell.Text, "元") {
		return written.exact(mark), nil
	}
	return written.exact(mark).Shift(r.part.scale[key]), nil
}

// isRounded reports whether the amount that is read is not the one that is stored.
func (r Row) isRounded(key Key) bool {
	return r.cell(key).Shown != "" && !decimal.New(r.tally(r.part.position(key), key).rest, -restPlaces).Round(noisePlaces).IsZero()
}
