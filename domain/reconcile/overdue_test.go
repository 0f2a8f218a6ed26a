package reconcile_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"bursar/domain/calendar"
	"bursar/domain/ledger"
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

func TestReceiptIsOverdueThreeWorkingDaysAfterItsDayOrTenAfterItWasMade(t *testing.T) {
	t.Parallel()
	monday := calendar.MustParse("2025-12-01")
	for due, last := range map[calendar.Day]calendar.Day{monday + 3: monday + 8, 0: monday + 14} {
		expected := []ledger.Receipt{{MadeOn: monday, ReceiptTerms: ledger.ReceiptTerms{DueOn: due}}}
		require.Empty(t, reconcile.OverdueReceipts(expected, calendar.Workdays{}, last))
		late := reconcile.OverdueReceipts(expected, calendar.Workdays{}, last+1)
		require.Len(t, late, 1)
		require.True(t, reconcile.IsOverdue(late[0]))
	}
}
