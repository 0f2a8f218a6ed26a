package calendar_test

import (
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
