package reconcile_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"bursar/domain/calendar"
	"bursar/domain/prisoner"
	"bursar/domain/reconcile"
)

func TestCashIsOverdueAfterThreeWorkingDays(t *testing.T) {
	t.Parallel()
	thursday := calendar.MustParse("2025-12-04")
	sheets := []prisoner.CashSheet{{Day: thursday, BankedOn: thursday + 5, InTransit: 1}}
	require.Empty(t, reconcile.OverdueCash(sheets, calendar.Workdays{}, thursday+5))
	require.Len(t, reconcile.OverdueCash(sheets, calendar.Workdays{}, thursday+6), 1)
	require.Empty(t, reconcile.OverdueCash(sheets, calendar.Workdays{thursday + 1: false}, thursday+6), "a holiday does not count")
}
