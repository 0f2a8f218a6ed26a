package torture_test

import (
	"context"
	"flag"
	"fmt"
	"path/filepath"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bursar/db/pgserver"
)

var (
	seed          = flag.Uint64("seed", 1, "fixes each caller's choices and the faults, but not how they interleave")
	operations    = flag.Int64("operations", 3200, "how many to make")
	kills         = flag.Int64("kills", 6, "how many times to kill a server")
	disasterCount = flag.Int64("disasters", -1, "how many disasters strike; by default one in 5,000 operations, from one to eight")
	planted       = flag.String("plant", "", "the bug to plant for TestJudgeCatches, or all")
	logs          = flag.String("logs", "", "a folder in which to keep the servers' log, and a failed run's database")
)

// A run that did little proves little. From longRun operations on, it must also have met what is rare.
const longRun = 50_000

var (
	commonOutcomes = []string{
		"payouts success", "payouts reversed", "batches posted", "trades signed", "pieces split", "callbacks taken",
		"pools moved in", "dedicated accounts opened", "result files applied",
		"listed payouts entered", "monthly payments by the bank", "bare pulled lines that a file completed",
	}
	rareOutcomes = []string{
		"listed payouts short at the approval", "standing orders paid", "groups arrived", "groups paid for again", "claims paid",
		"settlements with several payees", "payouts failed by a result file", "payout files left to the statement", "payouts for bills",
		"balance syncs", "bills paid at maturity", "bills unpaid at maturity", "signed reply: endorse", "signed reply: present",
		"signed application: issue", "signed application: accept", "signed application: deliver", "signed application: void",
		"signed application: endorse", "signed application: discount", "signed application: pledge", "signed application: release",
		"signed application: guarantee", "signed application: present", "signed application: recourse",
	}
)

func TestTorture(t *testing.T) {
	if *planted != "" {
		t.Skip("a bug is planted")
	}
	w := newWorld(t, plant{})
	w.torture(disastersDue(plant{}))
	w.passMonths()
	t.Log(w.report())
	if len(w.verdict.broken) > 0 {
		t.Error(w.verdict)
	}
	long := *operations >= longRun
	for _, kind := range kinds {
		if w.tally.done[kind.name] == 0 && (!kind.rare || long) {
			t.Errorf("no operation of the kind %q was ever accepted", kind.name)
		}
	}
	wanted := commonOutcomes
	if long {
		wanted = slices.Concat(wanted, rareOutcomes)
	}
	for _, outcome := range wanted {
		if w.tally.counted(outcome) == 0 {
			t.Errorf("the run had no %s", outcome)
		}
	}
}

func TestJudgeCatches(t *testing.T) {
	if *planted == "" {
		t.Skip(`run it with "make torture-plants"`)
	}
	chosen := slices.DeleteFunc(slices.Clone(plants), func(p plant) bool { return *planted != "all" && *planted != p.name })
	require.NotEmpty(t, chosen, "there is no plant %q", *planted)
	for _, bug := range chosen {
		t.Run(bug.name, func(t *testing.T) {
			w := newWorld(t, bug)
			w.torture(disastersDue(bug))
			t.Log(w.verdict)
			require.False(t, w.stalled.Load() && !bug.breaks.final(), "the run stalled, so what the judge found may only be unfinished work")
			require.NotEmpty(t, w.verdict.broken[bug.breaks], "the judge did not find that this is broken: %s", bug.breaks)
		})
	}
}

// torture works, disturbs, calms and judges.
func (w *world) torture(coming []disaster) {
	w.t.Cleanup(func() {
		if w.t.Failed() {
			w.keepDatabase()
			w.t.Logf("the end of the servers' log:\n%s", w.program.tail())
			w.t.Logf("failed with seed %d; run it again with: make torture TORTURE='%s'", *seed, flags())
		}
	})
	w.t.Log(flags())
	began := time.Now()
	for _, phase := range []struct {
		name string
		run  func()
	}{{"worked", func() { w.work(coming) }}, {"calmed", w.calm}, {"judged", w.judge}} {
		phase.run()
		w.t.Logf("%s after %s", phase.name, time.Since(began).Round(time.Second))
	}
}

// keepDatabase leaves a dump beside the log, if that is kept.
func (w *world) keepDatabase() {
	if *logs == "" {
		return
	}
	dump, err := pgserver.Client(context.WithoutCancel(w.t.Context()), "pg_dump", w.databaseURL(), "--no-owner", "--file", filepath.Join(*logs, "torture.sql"))
	if assert.NoError(w.t, err) {
		assert.NoError(w.t, dump.Run())
	}
}

func flags() string {
	return fmt.Sprintf("-seed=%d -operations=%d -kills=%d -disasters=%d", *seed, *operations, *kills, *disasterCount)
}

// work has the callers make their operations, and spreads the kills and the disasters evenly over them.
func (w *world) work(coming []disaster) {
	// busy counts the operations and disturbances under way, for which a disaster waits.
	var working, busy sync.WaitGroup
	turns := make(chan struct{})
	for i := range uint64(callers) {
		c := w.newCaller(i)
		w.working = append(w.working, c)
		working.Go(func() {
			for range turns {
				c.act()
				busy.Done()
			}
			c.finish()
		})
	}
	// One disturbance goes on beside the work, which waits only when the next is due.
	due, began := make(chan int64), time.Now()
	working.Go(func() { w.disturb(due, &busy) })
	defer working.Wait()
	defer close(due)
	defer close(turns)
	for made, kill, struck := int64(0), int64(0), int64(0); made < *operations && !w.stalled.Load(); made++ {
		for ; kill < *kills && made >= (kill+1)**operations/(*kills+1); kill++ {
			busy.Add(1)
			due <- kill
		}
		for all := int64(len(coming)); struck < all && made >= (struck+1)**operations/(all+1) && !w.stalled.Load(); struck++ {
			busy.Wait()
			w.suffer(coming[struck])
		}
		busy.Add(1)
		if turns <- struct{}{}; made%operationsADisaster == 0 && made > 0 {
			w.t.Logf("%d operations and %d kills after %s%s", made, kill, time.Since(began).Round(time.Second), w.verdict)
		}
	}
}
