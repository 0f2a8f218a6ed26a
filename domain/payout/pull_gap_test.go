package payout_test

import (
	"encoding/json"
	"slices"
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bursar/domain/calendar"
	"bursar/domain/payout"
	"bursar/domain/statement"
)

var recovery = payout.Order{Type: payout.Pull, Bank: "SCB", Recovery: true}

// window is a pull on 10 March with a line on each of the days. The lines' fingerprints are their places.
func window(order payout.Order, stop string, days ...calendar.Day) payout.Window {
	w := payout.Window{Order: order, Result: payout.PullResult{Stop: stop}, Days: days, Today: march(10), OpeningDate: march(-100)}
	for i := range days {
		w.Result.Lines = append(w.Result.Lines, payout.Line{Fingerprint: strconv.Itoa(i)})
	}
	return w
}

func anchored(w payout.Window, fingerprint string, day calendar.Day) payout.Window {
	w.Anchor, w.AnchorDay, w.Earlier = fingerprint, day, day-1
	return w
}

func TestLinesJoinOnlyBeyondDoubt(t *testing.T) {
	full := slices.Repeat([]calendar.Day{march(9)}, payout.WindowLines)
	for name, c := range map[string]struct {
		window payout.Window
		want   bool
	}{
		"the anchor within the list":      {anchored(window(recovery, "limit", full...), "48", march(9)), true},
		"a look-alike at the edge":        {anchored(window(recovery, "limit", full...), "49", march(9)), false},
		"a look-alike where it stalled":   {anchored(window(recovery, "no_advance", march(9)), "0", march(9)), false},
		"a look-alike of another day":     {anchored(window(recovery, "limit", full...), "3", march(2)), false},
		"the anchor as the day's first":   {anchored(window(payout.Order{}, "day_floor", march(10)), "0", march(10)), true},
		"a line from before the anchor's": {anchored(window(recovery, "limit", march(9), march(1)), "gone", march(2)), true},
		"no lines":                        {anchored(window(recovery, "empty"), "0", march(2)), false},
	} {
		assert.Equal(t, c.want, c.window.Joins(), name)
	}
}

func TestAListThatStopsBeforeTheLastKnownLineLeavesAGap(t *testing.T) {
	next, _ := window(payout.Order{Bank: "SCB"}, "day_floor", march(10)).Next()
	require.True(t, next.Recovery, "a daily pull cannot know that it saw everything")
	assert.Equal(t, march(9), next.Through)

	stalled := window(recovery, "no_advance", march(9))
	for name, c := range map[string]struct {
		window payout.Window
		want   bool
	}{
		"nothing is known":       {stalled, false},
		"a pulled line is known": {anchored(stalled, "old", march(2)), true},
		"a file's line is known": {with(stalled, func(w *payout.Window) { w.Earlier = march(2) }), true},
		"an unknown reason":      {window(recovery, "app_crashed", march(9)), true},
		"the bank shows no line": {anchored(window(recovery, "empty"), "old", march(2)), false},
	} {
		next, gap := c.window.Next()
		assert.Nil(t, next, name)
		assert.Equal(t, c.want, gap, name)
	}
}

func TestPagingGoesBackAMonthAtATime(t *testing.T) {
	after := func(order payout.Order, stop, cursor string, days ...calendar.Day) payout.Window {
		w := anchored(window(order, stop, days...), "old", march(-40))
		if cursor != "" {
			w.Result.NextPage = json.RawMessage(cursor)
		}
		return w
	}
	first, _ := after(with(recovery, func(o *payout.Order) { o.Bank = payout.PagingBank }), "no_advance", "", march(9)).Next()
	assert.Equal(t, &payout.Paging{Month: "2026-03", RequireDescriptions: true}, first.Paging)
	second, _ := after(*first, "limit", "2", march(9)).Next()
	assert.Equal(t, &payout.Paging{Month: "2026-03", Cursor: json.RawMessage("2"), RequireDescriptions: true}, second.Paging)
	february, _ := after(*second, "no_advance", "", march(3)).Next()
	assert.Equal(t, &payout.Paging{Month: "2026-02", RequireDescriptions: true}, february.Paging)
	january, _ := after(*february, "empty", "").Next()
	assert.Equal(t, "2026-01", january.Paging.Month)

	_, gap := after(*january, "no_advance", "", march(-30)).Next()
	assert.True(t, gap, "the anchor's month ended without it")
	_, gap = with(after(*first, "limit", "2", march(9)), func(w *payout.Window) { w.Pages = payout.MaxPages }).Next()
	assert.True(t, gap)
}

func TestAFileStandsInForUnreadDays(t *testing.T) {
	w := anchored(window(with(recovery, func(o *payout.Order) { o.Through = march(9) }), "limit", march(10), march(6), march(1)), "old", march(2))
	assert.Equal(t, statement.Period{From: march(2), Through: march(6)}, w.Unread(true))
	assert.Equal(t, statement.Period{From: march(2), Through: march(9)}, w.Unread(false))

	assert.False(t, w.NothingUnread())
	assert.True(t, anchored(w, "1", march(6)).NothingUnread())
	assert.False(t, anchored(w, "2", march(1)).NothingUnread())

	w.Files = statement.Coverage{Gapless: []statement.Period{{From: march(1), Through: march(9)}}, Last: march(10)}
	assert.Equal(t, payout.FiledWholly, w.Filed(statement.Period{From: march(2), Through: march(9)}))
	today := statement.Period{From: march(2), Through: march(10)}
	assert.Equal(t, payout.FiledSoFar, w.Filed(today))
	w.Today++
	assert.Equal(t, payout.NotFiled, w.Filed(today), "the rest of that day can now be had")

	assert.True(t, payout.Task{State: payout.Failed, Pull: payout.PullResult{Collision: true}}.ListedWhole())
	assert.True(t, garbled(payout.Task{State: payout.Succeeded}).ListedWhole())
	assert.False(t, payout.Task{State: payout.Failed, Errors: []string{"wda_error"}}.ListedWhole())
}
