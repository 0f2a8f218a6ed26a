// Package calendar has days without a time or a zone.
package calendar

import (
	"database/sql/driver"
	"fmt"
	"strings"
	"time"

	"bursar/domain/fault"
)

// Day is a date. Days compare with < and ==, day+1 is the next one, and the
// difference of two is a count of days. The zero Day means none: it prints as
// "" and is stored as NULL.
type Day int32

const (
	unixEpoch     Day = 719163 // 1970-01-01, counting 0001-01-01 as 1
	secondsPerDay     = 24 * 60 * 60
)

// Date returns the given day, normalised as by time.Date.
func Date(year int, month time.Month, day int) Day {
	return unixEpoch + Day(time.Date(year, month, day, 0, 0, 0, 0, time.UTC).Unix()/secondsPerDay)
}

// Of returns the day on which the instant falls in the zone.
func Of(instant time.Time, zone *time.Location) Day { return Date(instant.In(zone).Date()) }

// Parse reads YYYY-MM-DD.
func Parse(text string) (Day, error) {
	parsed, err := time.Parse(time.DateOnly, strings.TrimSpace(text))
	if err != nil || parsed.Year() < 1900 {
		return 0, fault.Invalid("invalid_date", "“{0}” is not a date. Write it like 2026-12-01.", text)
	}
	return Date(parsed.Date()), nil
}

// MustParse is Parse for constants and tests. It panics on a bad date.
func MustParse(text string) Day {
	day, err := Parse(text)
	if err != nil {
		panic(err)
	}
	return day
}

// Date returns the year, month and day of the month.
func (d Day) Date() (int, time.Month, int) { return d.utc().Date() }

// Weekday returns the day of the week.
func (d Day) Weekday() time.Weekday { return d.utc().Weekday() }

// Start returns the day's first instant in the zone.
func (d Day) Start(zone *time.Location) time.Time {
	year, month, day := d.Date()
	return time.Date(year, month, day, 0, 0, 0, 0, zone)
}

// MonthStart returns the first day of the day's month.
func (d Day) MonthStart() Day {
	year, month, _ := d.Date()
	return Date(year, month, 1)
}

// AddMonths moves by calendar months, and stops at the end of a shorter one.
func (d Day) AddMonths(months int) Day {
	year, month, day := d.Date()
	month += time.Month(months)
	return min(Date(year, month, day), Date(year, month+1, 0))
}

func (d Day) utc() time.Time { return time.Unix(int64(d-unixEpoch)*secondsPerDay, 0).UTC() }

// String returns YYYY-MM-DD.
func (d Day) String() string {
	if d == 0 {
		return ""
	}
	return d.utc().Format(time.DateOnly)
}

// MarshalText makes a day YYYY-MM-DD in JSON and YAML.
func (d Day) MarshalText() ([]byte, error) { return []byte(d.String()), nil }

// UnmarshalText reads what MarshalText writes.
func (d *Day) UnmarshalText(text []byte) (err error) {
	if len(text) == 0 {
		*d = 0
		return nil
	}
	*d, err = Parse(string(text))
	return err
}

// Value stores a day in a date column.
func (d Day) Value() (driver.Value, error) {
	if d == 0 {
		return nil, nil
	}
	return d.utc(), nil
}

// Scan reads a date column.
func (d *Day) Scan(source any) error {
	switch source := source.(type) {
	case nil:
		*d = 0
	case time.Time:
		*d = Date(source.Date())
	default:
		return fmt.Errorf("cannot read a day from %T", source)
	}
	return nil
}
