package main

import (
	"context"
	"fmt"
	"io"
	"os"
	"slices"
	"time"

	"bursar/db/evidencedb"
)

// oneShare is about the most entries whose history one daily check reads whole.
const oneShare = 300_000

// dailyCheck compares the daily check of two prisons, one with ten times the history. That history is
// really posted, since a copy's seals would not fit. The larger goes through one whole round.
func dailyCheck(ctx context.Context, b *bench, table io.Writer) error {
	var prisons [2]*prison
	for side, entries := range []int{b.checked, 10 * b.checked} {
		days, start := entries/entriesPerDay, time.Now()
		p, err := b.newPrison(ctx, days, 0)
		if err != nil {
			return err
		}
		for range days {
			if _, err := p.play(ctx, []step{buying, signing}); err != nil {
				return err
			}
		}
		if err := p.analyse(ctx); err != nil {
			return err
		}
		took, err := p.play(ctx, []step{checking})
		if err != nil {
			return err
		}
		prisons[side] = p
		fmt.Fprintf(os.Stderr, "daily check: %d entries made in %.0f s; the first check, of all, took %.1f s\n", entries, time.Since(start).Seconds(), took[0].Seconds())
	}

	var times timings
	for rounds := int64(1); rounds == 1; {
		for side, p := range prisons {
			took, err := p.play(ctx, []step{buying, signing, checking})
			if err != nil {
				return err
			}
			times[side] = append(times[side], took[2])
		}
		var err error
		if rounds, err = prisons[1].count(ctx, `select count(*) from audit_records where subject = 'seals' and action not like 'seals.share%'`); err != nil {
			return err
		}
	}
	fmt.Fprintf(table, "milliseconds, by entries\tat %d\tat %d\tratio\ttarget\n", b.checked, 10*b.checked)
	fmt.Fprintf(table, "the daily check, median of a round of %d\t%s\n", len(times[1]), times.compare(true))
	fmt.Fprintf(table, "its slowest day\t%s\n", timings{{slices.Max(times[0])}, {slices.Max(times[1])}}.compare(true))
	return prisons[1].expect(ctx, 0, `select count(*) from audit_records where subject = 'seals' and action like '%failed'`)
}

var checking = step{"the daily check", func(w *workday, ctx context.Context) error {
	rows := evidencedb.SliceRows * int64(w.checked) / oneShare // so that a smaller run is a model of the real one
	return evidencedb.Sweep(ctx, w.morning, evidencedb.FolderIn(w.place.Dir, w.DB.Keys), rows, func() bool { return true })
}}
