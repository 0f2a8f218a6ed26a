package bill

import (
	"fmt"
	"regexp"
	"strings"

	"golang.org/x/text/width"

	"bursar/domain/calendar"
	"bursar/domain/fault"
	"bursar/domain/format/charset"
	"bursar/domain/phrase"
)

// Number is a bill's 30 digits: kind, bank code, date, serial and check digit.
// It survives a split, so it names a bill and never a piece.
type Number string

var (
	thirtyDigits = regexp.MustCompile(`^[125678]\d{29}$`)
	scientific   = regexp.MustCompile(`^\d(\.\d+)?[eE]\+?\d+$`)
)

// compact undoes full-width characters, spaces, and the marks that keep a
// spreadsheet from reading digits as a quantity.
func compact(text string) string {
	return strings.Trim(strings.Join(strings.Fields(width.Fold.String(text)), ""), `'="`)
}

// ParseNumber reads a number, with or without spaces between its parts.
func ParseNumber(text string) (Number, error) {
	plain := compact(text)
	switch {
	case thirtyDigits.MatchString(plain):
		return Number(plain), nil
	case scientific.MatchString(plain):
		return "", fault.Invalid("invalid_bill_number",
			"A spreadsheet has turned the bill number into {0} and lost its digits. Export the file again and do not save it from a spreadsheet.", plain)
	}
	return "", fault.Invalid("invalid_bill_number", "“{0}” is not a bill number, which is 30 digits and starts with 1, 2, 5, 6, 7 or 8.", charset.Excerpt(text))
}

// NewNumber makes a number with its check digit.
func NewNumber(kind Type, bankCode string, issued calendar.Day, serial int) Number {
	first := map[Type]string{BankAccepted: "5", Commercial: "6"}[kind]
	body := fmt.Sprintf("%s%012s%s%08d", first, bankCode, strings.ReplaceAll(issued.String(), "-", ""), serial)
	return Number(body + checkDigit(body))
}

// CheckDigitFits reports whether the last digit is the ISO 7064 MOD 11,10 of the
// others. The exchange does not publish its rule, so a misfit is only a warning.
func (n Number) CheckDigitFits() bool { return checkDigit(string(n[:29])) == string(n[29:]) }

func checkDigit(digits string) string {
	carry := 10
	for _, digit := range digits {
		sum := (carry+int(digit-'0')-1)%10 + 1
		carry = sum * 2 % 11
	}
	return fmt.Sprint((11 - carry) % 10)
}

// Type says who accepts the bill, by the number's first digit.
func (n Number) Type() Type {
	if n[0] == '1' || n[0] == '5' || n[0] == '8' {
		return BankAccepted
	}
	return Commercial
}

// Spaced returns the number in its five parts, for reading out.
func (n Number) Spaced() string {
	if n == "" {
		return ""
	}
	return string(n[:1] + " " + n[1:13] + " " + n[13:21] + " " + n[21:29] + " " + n[29:])
}

// Type is the exchange's code for who accepts a bill.
type Type string

// The types.
const (
	BankAccepted Type = "AC01"
	Commercial   Type = "AC02"
)

// Types lists every type.
var Types = []Type{BankAccepted, Commercial}

// Label names the type for people.
func (t Type) Label() phrase.Text {
	return map[Type]phrase.Text{BankAccepted: "Bank-accepted bill", Commercial: "Commercial bill"}[t]
}

// Doubt warns of a check digit that does not fit, and is otherwise empty.
func (n Number) Doubt() phrase.Message {
	if n.CheckDigitFits() {
		return phrase.Message{}
	}
	return phrase.Say("The check digit of bill {0} does not fit. Compare the number with the portal’s.", n)
}
