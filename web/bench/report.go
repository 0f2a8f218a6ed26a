package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"text/tabwriter"
	"time"
)

// scale is how large the reports' work is.
type scale struct {
	smaller, larger int
	checked         int
	prisons         int
	soak            time.Duration
}

func (s *scale) addFlags() {
	flag.IntVar(&s.smaller, "smaller", 1_000_000, "entries of the smaller books in the growth report, in steps of 100,000")
	flag.IntVar(&s.larger, "larger", 10_000_000, "entries of the larger books")
	flag.IntVar(&s.checked, "checked", oneShare, "entries of the smaller books in the daily check report")
	flag.IntVar(&s.prisons, "prisons", 40, "prisons in the province report")
	flag.DurationVar(&s.soak, "soak", 5*time.Minute, "length of the soak")
}

// reports are the measurements that are not ratios to pgbench. Each has a table of its own.
var reports = []struct {
	name  string
	write func(ctx context.Context, b *bench, table io.Writer) error
}{{"storage", storage}, {"soak", soak}, {"growth", growth}, {"daily check", dailyCheck}, {"province", province}}

func (b *bench) writeReports(ctx context.Context) error {
	for _, report := range reports {
		if !b.only.MatchString(report.name) {
			continue
		}
		table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
		fmt.Fprintln(table)
		if err := errors.Join(report.write(ctx, b, table), table.Flush()); err != nil {
			return fmt.Errorf("%s: %w", report.name, err)
		}
	}
	return nil
}
