package day

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bursar/domain/calendar"
)

func TestEachLossGivesTheMonthsThatItTouchesASeriesOfTheirOwn(t *testing.T) {
	t.Parallel()
	var march calendar.Day
	require.NoError(t, march.UnmarshalText([]byte("2026-03-01")))
	losses := VoucherLosses{{From: march - 2, Found: march + 30}, {From: march + 9, Found: march + 30}}
	for date, want := range map[calendar.Day]int{march - 3: 0, march - 2: 31000, march + 8: 31000, march + 9: 1000, march + 31: 0} {
		assert.Equal(t, want, losses.series(date), date)
	}
}
