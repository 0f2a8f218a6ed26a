package monitor

import (
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"bursar/domain/ledger"
	"bursar/domain/phrase"
)

var noon = time.Date(2025, time.March, 3, 12, 0, 0, 0, time.UTC)

func at(minutes int) *time.Time { return new(noon.Add(time.Duration(minutes) * time.Minute)) }

func TestSumsCourses(t *testing.T) {
	sum := Sum([]Course{
		{Entered: noon, SetAside: at(0), Ended: at(7)}, // cancelled
		{Entered: noon, SetAside: at(0), Sent: at(1), Ended: at(3), Paid: true, Returned: true},
		{Entered: noon, SetAside: at(0), Sent: at(2), TimedOut: at(12), Ended: at(42), Paid: true},
		{Entered: noon, SetAside: at(0), Sent: at(3), TimedOut: at(14), BecameDeadLetter: true},
		{Entered: noon, SetAside: at(0), Sent: at(4), TimedOut: at(16)}, // undecided
		{Entered: *at(-1), SetAside: at(-1), Sent: at(0), TimedOut: at(1)},
	}, noon, *at(60))
	require.Equal(t, []Rate{{3, 4}, {1, 2}, {1, 2}}, []Rate{sum.Timeouts, sum.Returns, sum.Compensations})
	const m = time.Minute
	require.Equal(t, map[ledger.State]Spans{
		ledger.Pending: {7 * m, m, 2 * m, 3 * m, 4 * m}, ledger.BankSubmitted: {2 * m, 10 * m, 11 * m, 12 * m}, ledger.Timeout: {30 * m},
	}, sum.Stays)
	require.Equal(t, 3*m, sum.Stays[ledger.Pending].Percentile(50))
	require.Equal(t, 7*m, sum.Stays[ledger.Pending].Percentile(95))
	require.Equal(t, []int{0, 67}, []int{Rate{}.Percent(), Rate{2, 3}.Percent()})
}

func TestARateAlertsOnlyPastItsThresholdAndOnEnoughPayouts(t *testing.T) {
	alerts := func(timedOut, fine int, age time.Duration) int {
		return len(Measures{Now: noon.Add(age), Courses: slices.Concat(
			slices.Repeat([]Course{{Entered: noon, Sent: at(0), TimedOut: at(1)}}, timedOut),
			slices.Repeat([]Course{{Entered: noon, Sent: at(0)}}, fine))}.Findings(nil))
	}
	require.Equal(t, 1, alerts(101, 899, time.Hour))
	require.Zero(t, alerts(100, 900, time.Hour), "at the threshold")
	require.Zero(t, alerts(4, 0, time.Hour), "too few")
	require.Zero(t, alerts(101, 899, 25*time.Hour), "out of the window")
}

func TestAnAlertStaysOneWhileItsFiguresMove(t *testing.T) {
	was := Alert{ID: 1, Finding: Finding{Kind: ManyTimeouts, Message: phrase.Literal("5")}}
	now := Finding{Kind: ManyTimeouts, Message: phrase.Literal("6")}
	require.Equal(t, Changes{Reword: []Alert{{ID: 1, Finding: now}}}, Compare([]Alert{was}, []Finding{now}))
}

func TestASpanOnABoundIsInTheNextBand(t *testing.T) {
	var counts []int
	for _, band := range (Spans{0, 59 * time.Second, time.Minute, Day, Week, Month}).Bands() {
		counts = append(counts, band.Count)
	}
	require.Equal(t, []int{2, 1, 0, 1, 2}, counts)
}
