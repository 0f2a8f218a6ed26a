package bill

import (
	"regexp"
	"strings"
	"time"

	"github.com/shopspring/decimal"

	"bursar/domain/calendar"
	"bursar/domain/fault"
	"bursar/domain/money"
	"bursar/domain/phrase"
)

// Rate is a yearly rate in millionths: 44400 is 4.44%.
type Rate int64

const (
	percentPlaces      = 4
	maxRate       Rate = 360_000
	maxExtraDays       = 30
	daysPerYear        = 360
)

var (
	percentage = regexp.MustCompile(`^\d{1,2}(\.\d{1,4})?$`)
	errRate    = fault.Invalid("invalid_rate", "Write the yearly rate as a percentage above 0 and up to 36, with at most four decimals, like 2.62.")
)

// ParseRate reads a percentage, with or without its sign.
func ParseRate(text string) (Rate, error) {
	plain := strings.TrimSuffix(compact(text), "%")
	if !percentage.MatchString(plain) {
		return 0, errRate
	}
	rate := Rate(decimal.RequireFromString(plain).Shift(percentPlaces).IntPart())
	if rate <= 0 || rate > maxRate {
		return 0, errRate
	}
	return rate, nil
}

// String returns the percentage without its sign: "4.44".
func (r Rate) String() string { return decimal.New(int64(r), -percentPlaces).String() }

// MarshalText makes a rate a string in JSON.
func (r Rate) MarshalText() ([]byte, error) { return []byte(r.String()), nil }

// UnmarshalText reads what ParseRate reads.
func (r *Rate) UnmarshalText(text []byte) (err error) {
	*r, err = ParseRate(string(text))
	return err
}

// Interest is face × rate × days / 360, rounded half up to the fen.
func Interest(face money.Amount, rate Rate, days int) money.Amount {
	yearly := decimal.NewFromInt(int64(face)).Mul(decimal.New(int64(rate), -percentPlaces-2))
	return money.Amount(yearly.Mul(decimal.NewFromInt(int64(days))).DivRound(decimal.NewFromInt(daysPerYear), 0).IntPart())
}

// Lacks returns the years from one day to another in which no holiday is listed. Every
// year has some, so nobody has entered those yet.
func Lacks(c calendar.Workdays, from, through calendar.Day) (years []int) {
	listed := map[int]bool{}
	for day, working := range c {
		if !working {
			listed[yearOf(day)] = true
		}
	}
	for year := yearOf(from); year <= yearOf(through); year++ {
		if !listed[year] {
			years = append(years, year)
		}
	}
	return years
}

func yearOf(day calendar.Day) int { return day.Start(time.UTC).Year() }

// Ahead returns the years that the calendar lacks, of those in which a bill held today can mature.
func Ahead(c calendar.Workdays, today calendar.Day) []int {
	return Lacks(c, today, today.AddMonths(maxTenorMonths))
}

// NoHolidays warns of a year that the calendar lacks.
func NoHolidays(year int) phrase.Message {
	return phrase.Say("The holiday calendar has no holiday in {0}. Until they are entered, a discount’s interest may be too low.", year)
}

// Quote is what discounting an amount costs.
type Quote struct {
	PaidOn   calendar.Day // maturity, rolled past holidays
	Days     int
	Interest money.Amount
	// Unlisted are the years around the maturity that the calendar lacks.
	Unlisted []int
}

// Quote counts the day of discount and not the day of payment. Terms with no
// rate cost nothing.
func (t Terms) Quote(amount money.Amount, matures calendar.Day, days calendar.Workdays) Quote {
	quote := Quote{PaidOn: days.Roll(matures)}
	if t.Rate != 0 {
		quote.Days = int(quote.PaidOn-t.DiscountOn) + t.ExtraDays
		quote.Interest = Interest(amount, t.Rate, quote.Days)
		quote.Unlisted = Lacks(days, matures, quote.PaidOn)
	}
	return quote
}
