// Package money is the one type for sums of money.
//
// An Amount is a whole number of fen, so sums and comparisons are exact and the
// database has nothing to round. Rates, and what people type, go through
// shopspring/decimal. No float is involved anywhere.
package money

import (
	"database/sql/driver"
	"regexp"
	"strconv"
	"strings"

	"github.com/shopspring/decimal"
	"golang.org/x/text/width"

	"bursar/domain/fault"
)

// Amount is a signed number of fen (or satang): 5017 is 50.17.
type Amount int64

const (
	// Yuan is one unit of the currency, for constants such as 500 * Yuan.
	Yuan Amount = 100
	// Max is the largest amount that is accepted, 99,999,999,999.99. The lines
	// of the longest statement cannot overflow a sum of such amounts.
	Max Amount = 9_999_999_999_999

	maxTextBytes = 64
)

var spelling = regexp.MustCompile(`^[+-]?(\d+|[1-9]\d{0,2}(,\d{3})+)(\.\d+)?$`)

// Parse reads an amount as a person types it: "50", "-8.5", "¥1,020.00", in
// full-width digits too. A third decimal that is not zero is refused.
func Parse(text string) (Amount, error) {
	if len(text) > maxTextBytes {
		return 0, fault.Invalid("invalid_amount", "This is too long to be an amount.")
	}
	if amount, ok := parsePrinted(text); ok {
		return amount, nil
	}
	plain := strings.TrimSpace(strings.TrimLeft(strings.TrimSpace(width.Fold.String(text)), "¥฿"))
	if !spelling.MatchString(plain) {
		return 0, fault.Invalid("invalid_amount", "“{0}” is not an amount. Write it like 1,020.50.", text)
	}
	return FromDecimal(decimal.RequireFromString(strings.ReplaceAll(plain, ",", "")))
}

// parsePrinted is the quick way for what String wrote, of which a checkpoint has thousands.
func parsePrinted(text string) (Amount, bool) {
	fen, err := strconv.ParseInt(strings.Replace(text, ".", "", 1), 10, 64)
	amount := Amount(fen)
	return amount, err == nil && -Max <= amount && amount <= Max && amount.String() == text
}

// ParsePositive is Parse for an amount that must be above zero.
func ParsePositive(text string) (Amount, error) {
	amount, err := Parse(text)
	if err != nil {
		return 0, err
	}
	if err := amount.CheckPositive(); err != nil {
		return 0, err
	}
	return amount, nil
}

// MustParse is Parse for constants and tests. It panics on a bad amount.
func MustParse(text string) Amount {
	amount, err := Parse(text)
	if err != nil {
		panic(err)
	}
	return amount
}

// FromDecimal converts exactly, or refuses: it never rounds.
func FromDecimal(value decimal.Decimal) (Amount, error) {
	fen := value.Shift(2)
	if !fen.IsInteger() {
		return 0, fault.Invalid("invalid_amount", "{0} has more than two decimals. Amounts are never rounded.", value)
	}
	if fen.Abs().GreaterThan(decimal.NewFromInt(int64(Max))) {
		return 0, fault.Invalid("invalid_amount", "{0} is over the largest amount, {1}.", value, Max)
	}
	return Amount(fen.IntPart()), nil
}

// CheckPositive refuses an amount that cannot be the size of a transaction.
func (a Amount) CheckPositive() error {
	if a <= 0 || a > Max {
		return fault.Invalid("invalid_amount", "The amount must be from 0.01 to {0}.", Max)
	}
	return nil
}

// Decimal returns the amount in yuan.
func (a Amount) Decimal() decimal.Decimal { return decimal.New(int64(a), -2) }

// Abs returns the amount without its sign.
func (a Amount) Abs() Amount { return max(a, -a) }

// Percent returns that share of the amount, rounded toward zero, so that the
// odd fen stays with the remainder.
func (a Amount) Percent(percent int) Amount { return a * Amount(percent) / 100 }

// String returns the form for programs: "-1234.50".
func (a Amount) String() string {
	yuan, fen := (a / Yuan).Abs(), (a % Yuan).Abs()
	text := make([]byte, 0, 24)
	if a < 0 {
		text = append(text, '-')
	}
	text = append(strconv.AppendInt(text, int64(yuan), 10), '.')
	if fen < 10 {
		text = append(text, '0')
	}
	return string(strconv.AppendInt(text, int64(fen), 10))
}

// Grouped returns the form for people: "-1,234.50".
func (a Amount) Grouped() string {
	text := a.Abs().String()
	for at := len(text) - len("000.00"); at > 0; at -= 3 {
		text = text[:at] + "," + text[at:]
	}
	if a < 0 {
		return "-" + text
	}
	return text
}

// Value stores an amount as fen. Without it a driver might use String.
func (a Amount) Value() (driver.Value, error) { return int64(a), nil }

// MarshalText makes an amount a string with two decimals in JSON and YAML.
func (a Amount) MarshalText() ([]byte, error) { return []byte(a.String()), nil }

// UnmarshalText reads what Parse reads.
func (a *Amount) UnmarshalText(text []byte) (err error) {
	*a, err = Parse(string(text))
	return err
}
