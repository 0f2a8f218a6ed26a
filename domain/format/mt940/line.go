package mt940

import (
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/shopspring/decimal"

	"bursar/domain/calendar"
	"bursar/domain/fault"
	"bursar/domain/format/charset"
	"bursar/domain/money"
	"bursar/domain/statement"
)

var (
	balanceSpelling = regexp.MustCompile(`^([CD])\d{6}([A-Z]{3})?(-?)([\d,.]+)-?$`)
	// value date, booking day, mark, funds code, amount and type; a bank may break the line between them
	lineSpelling   = regexp.MustCompile(`^(\d{6})(\d{4})?\s*(R?[CD]|E[CD])[A-Z]?\s*([\d,.]+)(?:\s*[A-Z]([^,.\n/]{3}|[^,.\n/]{0,2}(?m:$))| *(?m:$))`)
	amountSpelling = regexp.MustCompile(`^(\d{1,20}([,.]\d{0,20})?|,\d{1,20})$`)
)

func readBalance(s *statement.Statement, into **money.Amount, dated *calendar.Day, text string) error {
	found := balanceSpelling.FindStringSubmatch(strings.ReplaceAll(charset.Clean(text), " ", ""))
	if found == nil || found[3] == "-" && found[1] == "C" {
		return fault.Invalid("invalid_amount", "“{0}” is not a balance of MT940.", charset.Excerpt(text))
	}
	amount, err := readAmount(found[4])
	if found[1] == "D" {
		amount = -amount
	}
	*into, *dated = &amount, bookingDay(found[0][1:7], "")
	if currency := found[2]; s.Currency == "" {
		s.Currency, s.Account = currency, strings.TrimSuffix(strings.TrimSuffix(s.Account, currency), "/")
	} else if currency != "" && currency != s.Currency {
		s.WarnCurrency(currency)
	}
	return err
}

func readAmount(text string) (money.Amount, error) {
	if !amountSpelling.MatchString(text) {
		return 0, fault.Invalid("invalid_amount", "“{0}” is not an amount.", charset.Excerpt(text))
	}
	return money.FromDecimal(decimal.RequireFromString("0" + strings.Replace(text, ",", ".", 1)))
}

// readLine reads field 61.
func readLine(text string) (line statement.Line, err error) {
	text = strings.TrimSpace(text)
	found := lineSpelling.FindStringSubmatch(text)
	if found == nil {
		first, _, _ := strings.Cut(text, "\n")
		return line, fault.Invalid("invalid_line", "“{0}” is not a line of MT940: it needs a date, C or D, and an amount.", charset.Excerpt(first))
	}
	if line.BookedOn = bookingDay(found[1], found[2]); line.BookedOn == 0 {
		return line, fault.Invalid("invalid_date", "“{0}” is not a date.", found[1]+found[2])
	}
	if line.Amount, err = readAmount(found[4]); err != nil {
		return line, err
	}
	mark := found[3]
	if mark == "D" || mark == "ED" || mark == "RC" { // a reversed credit takes money out
		line.Amount = -line.Amount
	}
	line.Reversal = mark[0] == 'R' || found[5] == "RTI"
	references, supplement, _ := strings.Cut(text[len(found[0]):], "\n")
	customers, banks, _ := strings.Cut(references, "//")
	line.Reference, line.Serial = unlessFiller(customers), unlessFiller(banks)
	line.Memo = charset.Clean(supplement)
	return line, nil
}

func unlessFiller(reference string) string {
	reference = charset.Clean(reference)
	// Some banks name here the part of field 86 that has the reference.
	if statement.IsFiller(reference) || reference == "EREF" || reference == "MARF" || reference == "PREF" {
		return ""
	}
	return reference
}

// bookingDay gives the booking day, which has no year, the one that puts it
// nearest to the value date. It returns 0 for a day that does not exist.
func bookingDay(value, booking string) calendar.Day {
	number := func(digits string) int {
		n, _ := strconv.Atoi(digits)
		return n
	}
	day := func(year int, monthDay string) calendar.Day {
		month, day := time.Month(number(monthDay[:2])), number(monthDay[2:])
		last := calendar.Date(year, month+1, 0)
		if month == time.February && day >= 1 && day <= 30 { // banks that count months of 30 days
			return min(calendar.Date(year, month, day), last)
		}
		if found := calendar.Date(year, month, day); month >= time.January && month <= time.December && day >= 1 && found <= last {
			return found
		}
		return 0
	}
	year := 2000 + number(value[:2])
	if year >= 2080 {
		year -= 100
	}
	valued := day(year, value[2:])
	if valued == 0 || booking == "" || booking == "0000" {
		return valued
	}
	const halfYear = 183
	switch booked := day(year, booking); {
	case booked == 0:
		return 0
	case booked-valued > halfYear:
		return day(year-1, booking)
	case valued-booked > halfYear:
		return day(year+1, booking)
	default:
		return booked
	}
}
