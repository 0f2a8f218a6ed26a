package site_test

import (
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bursar/domain/site"
)

func TestAWingIsPaidByTheSystemOfItsLastSwitch(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	wings := []string{"A", "B", "C"}
	payer := map[string]site.System{"": site.Bursar, "A": site.Bursar, "B": site.Bursar, "C": site.Bursar}
	var plan site.ParallelPlan
	for version := 1; version <= 500; version++ {
		next := site.Switch{To: []site.System{site.Bursar, site.OldSystem}[random.IntN(2)], Whole: random.IntN(6) == 0}
		if !next.Whole {
			next.Wings = []string{wings[random.IntN(3)], wings[random.IntN(3)]}
		}
		plan = plan.After(next)

		running := false
		for wing := range payer {
			if next.Whole || slices.Contains(next.Wings, wing) {
				payer[wing] = next.To
			}
			require.Equal(t, payer[wing], plan.System(wing))
			running = running || payer[wing] == site.OldSystem
		}
		require.Equal(t, running, plan.Running())
		require.Equal(t, version, plan.Version)
	}
}

func TestUntilWhenTheOldSystemMayHavePaid(t *testing.T) {
	hour := func(n int) time.Time { return time.Date(2026, 3, 1, n, 0, 0, 0, time.UTC) }
	history := site.PlanHistory{
		{ParallelPlan: site.ParallelPlan{Exceptions: []string{"A", "B"}}, Since: hour(2)},
		{ParallelPlan: site.ParallelPlan{Exceptions: []string{"B"}}, Since: hour(4)},
		{Since: hour(8)},
	}
	for name, c := range map[string]struct {
		wing  string
		moves []time.Time
		until time.Time
	}{
		"never the old system's":        {"C", nil, time.Time{}},
		"switched first":                {"A", nil, hour(4)},
		"switched last":                 {"B", nil, hour(8)},
		"moved in before the run":       {"C", []time.Time{hour(1)}, time.Time{}},
		"moved in during the run":       {"C", []time.Time{hour(3)}, hour(3)},
		"moved in after its switch":     {"A", []time.Time{hour(6)}, hour(6)},
		"moved in before its switch":    {"A", []time.Time{hour(3)}, hour(4)},
		"moved in once the run is over": {"C", []time.Time{hour(9)}, hour(8)},
	} {
		assert.Equal(t, c.until, history.OldUntil(c.wing, c.moves), name)
	}
}
