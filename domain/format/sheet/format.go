package sheet

import (
	"strings"

	"github.com/shopspring/decimal"
	"github.com/xuri/nfp"
)

// Excel's own limits are lower.
const (
	maxStyles      = 1 << 16
	maxFormatBytes = 1 << 10
)

// numberFormat is what a format does to the digits of a positive number and of
// a negative one. The zero value leaves them alone.
type numberFormat struct{ positive, negative digits }

type digits struct {
	plain        bool // it shows the number itself: no date, percentage, fraction or thousands
	whole        int  // at least so many before the point
	fewest, most int  // after it
}

// builtInFormats are those that a workbook names by number alone, less their
// signs of currency.
var builtInFormats = map[int]string{
	1: "0", 3: "0", 5: "0", 6: "0", 37: "0", 38: "0", 41: "0", 42: "0",
	2: "0.00", 4: "0.00", 7: "0.00", 8: "0.00", 39: "0.00", 40: "0.00", 43: "0.00", 44: "0.00",
}

// styles holds the number formats of an XLSX or XLS file, which defines its
// formats before the styles that use them.
type styles struct {
	formats map[int]numberFormat
	byIndex []numberFormat
}

func (s *styles) define(id int, code string) {
	if s.formats == nil {
		s.formats = map[int]numberFormat{}
	}
	if len(s.formats) < maxStyles {
		s.formats[id] = parseFormat(code)
	}
}

func (s *styles) add(formatID int) {
	if _, defined := s.formats[formatID]; !defined {
		s.define(formatID, builtInFormats[formatID])
	}
	if len(s.byIndex) < maxStyles {
		s.byIndex = append(s.byIndex, s.formats[formatID])
	}
}

func (s *styles) format(index int) numberFormat {
	if index >= len(s.byIndex) {
		return numberFormat{}
	}
	return s.byIndex[index]
}

func parseFormat(code string) (format numberFormat) {
	if len(code) > maxFormatBytes {
		return format
	}
	parser := nfp.NumberFormatParser()
	for at, section := range parser.Parse(code) {
		for _, token := range section.Items {
			if token.TType == nfp.TokenTypeCondition {
				return numberFormat{}
			}
		}
		switch {
		case at == 0:
			format.positive = digitsOf(section.Items)
			format.negative = format.positive
		case section.Type == nfp.TokenSectionNegative:
			format.negative = digitsOf(section.Items)
		}
	}
	return format
}

func digitsOf(tokens []nfp.Token) (d digits) {
	var pastPoint, pastDigits, scaled bool
	for _, token := range tokens {
		switch token.TType {
		case nfp.TokenTypeZeroPlaceHolder, nfp.TokenTypeHashPlaceHolder, nfp.TokenTypeDigitalPlaceHolder:
			if pastDigits || scaled && pastPoint {
				return digits{} // such as 0!.0, for tens of thousands
			}
			d.plain, scaled = true, false
			if zeros := strings.Count(token.TValue, "0"); pastPoint {
				d.fewest, d.most = d.fewest+zeros, d.most+len(token.TValue)
			} else {
				d.whole += zeros
			}
		case nfp.TokenTypeDecimalPoint:
			pastPoint = true
		case nfp.TokenTypeThousandsSeparator:
			scaled = true // unless digits follow
		case nfp.TokenTypeLiteral:
			pastDigits, scaled = d.plain, scaled || d.plain && strings.HasPrefix(token.TValue, ",")
		case nfp.TokenTypeColor, nfp.TokenTypeAlignment, nfp.TokenTypeCurrencyLanguage, nfp.TokenTypeRepeatsChar:
		default:
			return digits{}
		}
	}
	d.plain = d.plain && !scaled
	return d
}

// show sets Shown where the format rounds the number or pads it with leading zeros.
func (f numberFormat) show(cell Cell) Cell {
	d, sign := f.positive, ""
	size, negative := strings.CutPrefix(cell.Text, "-")
	if negative {
		d, sign = f.negative, "-"
	}
	whole, fraction, _ := strings.Cut(size, ".")
	if !cell.Numeric || !d.plain || len(strings.TrimRight(fraction, "0")) <= d.most && len(whole) >= d.whole {
		return cell
	}
	value, err := decimal.NewFromString(size)
	if err != nil {
		return cell
	}
	if value = value.Round(int32(d.most)); value.IsZero() {
		sign = ""
	}
	whole, fraction, _ = strings.Cut(value.String(), ".")
	whole = strings.Repeat("0", max(0, d.whole-len(whole))) + whole
	fraction += strings.Repeat("0", max(0, d.fewest-len(fraction)))
	cell.Shown = sign + strings.TrimSuffix(whole+"."+fraction, ".")
	return cell
}
