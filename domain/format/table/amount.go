package table

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/shopspring/decimal"

	"bursar/domain/fault"
	"bursar/domain/format/charset"
	"bursar/domain/format/sheet"
	"bursar/domain/money"
)

// Amount reads the cell as money. Brackets, a minus on either side and DR make
// it negative. The decimal mark is decided once for the whole column.
func (r Row) Amount(key Key) (money.Amount, error) {
	if r.Blank(key) {
		return 0, r.At(key, errBlank)
	}
	if r.cutAtThousands(r.part.position(key)) {
		return 0, r.shifted()
	}
	amount, err := r.amount(r.cell(key), key)
	return amount, r.At(key, err)
}

// Currency returns the currency whose sign or code the cell's amount has, or "".
func (r Row) Currency(key Key) string {
	written, _ := splitAmount(r.cell(key).Text)
	return written.currency
}

var thousands = regexp.MustCompile(`^[^.,]*\d,\d{3}(\.\d+)?$`)

// cutAtThousands reports whether 1,020.00 without quotes has become two cells.
func (r Row) cutAtThousands(position int) bool {
	return r.table.book.Separator == ',' && r.part.width > 0 && r.Width > r.part.width &&
		!strings.Contains(r.Cell(position).Text, ".") && thousands.MatchString(r.Cell(position).Text+","+r.Cell(position+1).Text)
}

// IsAmount reports whether text is spelled like an amount.
func IsAmount(text string) bool {
	written, ok := splitAmount(text)
	return ok && (written.fits(DecimalPoint) || written.fits(DecimalComma))
}

// ParseAmount reads any cell in the way that the column of key is written.
func (t *Table) ParseAmount(cell sheet.Cell, key Key) (money.Amount, error) {
	written, mark, err := t.spelling(cell, key)
	if err != nil {
		return 0, err
	}
	return written.value(mark, cell.Numeric)
}

// spelling takes a cell apart, and says which decimal mark it has.
func (t *Table) spelling(cell sheet.Cell, key Key) (writtenAmount, DecimalMark, error) {
	written, ok := splitAmount(cell.Text)
	point, comma := ok && written.fits(DecimalPoint), ok && written.fits(DecimalComma)
	if !point && !comma {
		return written, "", fault.Invalid("invalid_amount", "“{0}” is not an amount. Write it like 1,020.50.", charset.Excerpt(cell.Text))
	}
	if cell.Numeric || !strings.ContainsAny(written.digits, ".,") {
		return written, DecimalPoint, nil
	}
	mark := t.decimalMark(key)
	switch {
	case mark == DecimalPoint && !point, mark == DecimalComma && !comma:
		return written, "", fault.Invalid("invalid_amount", "“{0}” has another decimal mark than the other amounts.", cell.Text)
	case mark != "":
		return written, mark, nil
	case !point:
		return written, DecimalComma, nil
	case !comma, strings.Contains(written.digits, ",") && t.book.Separator != ';':
		// Money has two decimals, so 1,020 is a thousand except where commas are decimal marks.
		return written, DecimalPoint, nil
	}
	return written, "", fault.Invalid(CodeAmbiguousAmount, "“{0}” has either three decimals or a thousands separator. Write it with two decimals, or say which decimal mark the file uses.", cell.Text)
}

// decimalMark returns what the options, the column or else the other columns of
// amounts say, or "".
func (t *Table) decimalMark(key Key) DecimalMark {
	mark, decided := t.marks[key]
	if decided {
		return mark
	}
	lead, _ := t.pointsOverCommas(key)
	if lead == 0 {
		for other := range t.partWith(key).best {
			if its, onlyAmounts := t.pointsOverCommas(other); onlyAmounts {
				lead += its
			}
		}
	}
	if lead > 0 {
		mark = DecimalPoint
	} else if lead < 0 {
		mark = DecimalComma
	}
	t.marks[key] = cmp.Or(t.options.DecimalMark, mark)
	return t.marks[key]
}

// pointsOverCommas counts the cells that can only have a decimal point, less
// those that can only have a decimal comma.
func (t *Table) pointsOverCommas(key Key) (lead int, onlyAmounts bool) {
	onlyAmounts = true
	for _, row := range t.Rows {
		cell := row.cell(key)
		if cell.Numeric || IsBlank(cell.Text) {
			continue
		}
		written, ok := splitAmount(cell.Text)
		switch point, comma := ok && written.fits(DecimalPoint), ok && written.fits(DecimalComma); {
		case point && !comma:
			lead++
		case comma && !point:
			lead--
		case !point:
			onlyAmounts = false
		}
	}
	return lead, onlyAmounts
}

// writtenAmount is an amount taken apart, before its decimal mark is known.
type writtenAmount struct {
	digits   string // with their separators
	exponent int
	negative bool
	currency string
}

const longestValueBytes = 64

func splitAmount(text string) (written writtenAmount, ok bool) {
	if len(text) > longestValueBytes {
		return written, false
	}
	text = plain(text)
	first, last := strings.IndexAny(text, "0123456789"), strings.LastIndexAny(text, "0123456789")
	if first < 0 {
		return written, false
	}
	if first > 0 && (text[first-1] == '.' || text[first-1] == ',') {
		first--
	}
	written.digits = text[first : last+1]
	if at := strings.IndexAny(written.digits, "eE"); at >= 0 && !written.cutExponent(at) {
		return written, false
	}
	before, after := text[:first], strings.TrimPrefix(text[last+1:], ".")
	if before == "" && after == "" {
		return written, true
	}
	signs := 0
	if strings.Count(before, "(") == 1 && strings.Count(after, ")") == 1 {
		before, after = strings.Replace(before, "(", " ", 1), strings.Replace(after, ")", " ", 1)
		written.negative, signs = true, 1
	}
	for word := range strings.FieldsSeq(spacedSigns.Replace(strings.ToUpper(before + " " + after))) {
		switch code := Currency(word); {
		case word == "-", word == "DR", word == "(DR)":
			written.negative, signs = true, signs+1
		case word == "+", word == "CR", word == "(CR)":
			signs++
		case code != "" && (written.currency == "" || written.currency == code):
			written.currency = code
		default:
			return written, false
		}
	}
	return written, signs <= 1
}

var spacedSigns = strings.NewReplacer("-", " - ", "+", " + ")

// cutExponent accepts 2.5E+02, but not the 1.23E+08 to which a narrow column
// has cut a large amount.
func (w *writtenAmount) cutExponent(at int) bool {
	const largestShownWhole = 5
	mantissa, power := w.digits[:at], w.digits[at+1:]
	exponent, err := strconv.Atoi(power)
	cut := strings.HasPrefix(power, "+") && exponent > largestShownWhole && len(mantissa)-len("0.") < exponent
	w.digits, w.exponent = mantissa, exponent
	return err == nil && !cut && mantissa != "" && exponent > -20 && exponent < 20
}

func (m DecimalMark) char() string {
	if m == DecimalComma {
		return ","
	}
	return "."
}

// fits reports whether the digits are well formed with that decimal mark: groups
// of three (or of two, as in India) under one separator, and digits after it.
func (w writtenAmount) fits(mark DecimalMark) bool {
	whole, fraction, _ := strings.Cut(w.digits, mark.char())
	if !allDigits(fraction) {
		return false
	}
	if allDigits(whole) {
		return true
	}
	separator := whole[strings.IndexFunc(whole, func(r rune) bool { return r < '0' || r > '9' }):][:1]
	if w.exponent != 0 || !strings.Contains(",. '", separator) || whole[0] == '0' {
		return false
	}
	groups := strings.Split(whole, separator)
	if len(groups[0]) == 0 || len(groups[0]) > 3 || len(groups[len(groups)-1]) != 3 {
		return false
	}
	return !slices.ContainsFunc(groups, func(group string) bool { return !allDigits(group) }) &&
		!slices.ContainsFunc(groups[1:], func(group string) bool { return len(group) != 3 && (len(group) != 2 || separator != ",") })
}

// value reads digits that fit the mark. A computed cell may be off by the noise
// of binary arithmetic, which is far below a fen.
func (w writtenAmount) value(mark DecimalMark, computed bool) (money.Amount, error) {
	const safeDigits = 11
	whole, fraction := w.cut(mark)
	if w.exponent == 0 && len(fraction) <= 2 && len(whole) <= safeDigits {
		amount := money.Amount(atoi(whole))*money.Yuan + money.Amount(atoi((fraction + "00")[:2]))
		if w.negative {
			return -amount, nil
		}
		return amount, nil
	}
	if computed {
		return money.FromDecimal(w.exact(mark).Round(noisePlaces))
	}
	return money.FromDecimal(w.exact(mark))
}

func (w writtenAmount) exact(mark DecimalMark) decimal.Decimal {
	whole, fraction := w.cut(mark)
	value := decimal.RequireFromString("0" + whole + "." + fraction + "0e" + strconv.Itoa(w.exponent))
	if w.negative {
		return value.Neg()
	}
	return value
}

// cut returns the digits before and after the mark.
func (w writtenAmount) cut(mark DecimalMark) (whole, fraction string) {
	whole, fraction, _ = strings.Cut(w.digits, mark.char())
	return strings.Map(func(r rune) rune {
		if r < '0' || r > '9' {
			return -1
		}
		return r
	}, whole), fraction
}

func allDigits(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool { return r < '0' || r > '9' })
}

// atoi reads a few digits that have been checked.
func atoi(digits string) (value int) {
	for _, digit := range digits {
		value = 10*value + int(digit-'0')
	}
	return value
}
