package calendar_test

import (
	"encoding/json"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"bursar/domain/calendar"
	"bursar/domain/fault"
)

func TestOfFollowsTheZone(t *testing.T) {
	instant := time.Date(2027, 2, 28, 16, 30, 0, 0, time.UTC)
	require.Equal(t, "2027-03-01", calendar.Of(instant, time.FixedZone("", 8*60*60)).String())
	require.Equal(t, "2027-02-28", calendar.Of(instant, time.UTC).String())
}

func TestAddMonthsStopsAtTheEndOfAShortMonth(t *testing.T) {
	require.Equal(t, "2027-02-28", calendar.MustParse("2026-08-31").AddMonths(6).String())
}

func TestParseRefusesWhatIsNoDay(t *testing.T) {
	for _, text := range []string{"", "2026-02-30", "01/02/2026", "0001-01-01"} {
		_, err := calendar.Parse(text)
		require.Equal(t, "invalid_date", fault.Code(err), text)
	}
}

func TestDaysCountAsTheCalendarDoes(t *testing.T) {
	zone := time.FixedZone("", 8*60*60)
	day := calendar.MustParse("1969-12-01")
	for date := time.Date(1969, 12, 1, 0, 0, 0, 0, zone); date.Year() < 2101; date, day = date.AddDate(0, 0, 13), day+13 {
		require.Equal(t, date.Format(time.DateOnly), day.String())
		require.Equal(t, date.Weekday(), day.Weekday())
		require.True(t, date.Equal(day.Start(zone)), date)
		require.Equal(t, day-1, calendar.Of(date.Add(-time.Nanosecond), zone))
		require.Equal(t, date.Format("2006-01-")+"01", day.MonthStart().String())
	}
}

func TestADayAndNoDaySurviveJSONAndTheDatabase(t *testing.T) {
	for day, text := range map[calendar.Day]string{calendar.Date(2028, 2, 29): `"2028-02-29"`, 0: `""`} {
		encoded, err := json.Marshal(day)
		require.NoError(t, err)
		require.Equal(t, text, string(encoded))
		stored, err := day.Value()
		require.NoError(t, err)
		require.Equal(t, day == 0, stored == nil)

		decoded, scanned := calendar.Day(1), calendar.Day(1)
		require.NoError(t, json.Unmarshal(encoded, &decoded))
		require.NoError(t, scanned.Scan(stored))
		require.Equal(t, []calendar.Day{day, day}, []calendar.Day{decoded, scanned})
	}
	require.Error(t, new(calendar.Day).Scan("2028-02-29"))
}
