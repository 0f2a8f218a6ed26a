// Bench measures the real use cases, with seals, audit, idempotency and fsync on,
// as ratios to pgbench on the same private PostgreSQL. "make bench" runs it.
//
// Each figure is the median of rounds in which pgbench and the work take turns, so
// that a machine whose speed drifts affects both.
package main

import (
	"cmp"
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"regexp"
	"runtime/pprof"
	"slices"
	"text/tabwriter"
	"time"

	"bursar/db/pgserver"
)

const accounts = 5000

type options struct {
	rounds   int
	duration time.Duration
	only     *regexp.Regexp
	profile  string
	scale
}

// row is one line of the report.
type row struct {
	name   string
	target float64 // as a multiple of pgbench's transactions a second; zero for none
	// prepare sets up books, and returns what does one round and says its rate.
	prepare func(ctx context.Context, b *bench) (round, error)
}

type round func(ctx context.Context) (measured, error)

type measured struct {
	perSecond float64
	peakBytes int64 // of a command that ran as a process of its own
}

var rows = []row{
	{"purchases over 100 bank accounts", 0.9, purchases(100)},
	{"purchases into one canteen", 0.9, purchases(1)},
	{"signed purchases over HTTP", 0.6, signedPurchases},
	{"wage batches, postings", 6, wages},
	{"statement import, lines", 3, statementFile},
	{"verify, entries", 30, verify},
	{"verify with closed days and statements, entries", 0, verifyWorkdays},
}

// maxPeakBytes is the most memory that a command may take and meet its target.
const maxPeakBytes = 500e6

func main() {
	o := options{only: regexp.MustCompile("")}
	flag.IntVar(&o.rounds, "rounds", 5, "rounds of each measurement")
	flag.DurationVar(&o.duration, "duration", 5*time.Second, "length of a round of pgbench or of purchases")
	flag.TextVar(o.only, "only", o.only, "a pattern for the rows to measure")
	flag.StringVar(&o.profile, "profile", "", "a file for this process's CPU profile")
	o.addFlags()
	flag.Parse()

	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	err := run(ctx, o)
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context, o options) (err error) {
	dir, err := os.MkdirTemp("", "bursar-bench")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	server, err := pgserver.Open(ctx, dir+"/postgres", pgserver.Options{})
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, server.Close()) }()
	b, err := newBench(ctx, o, dir, server.URL())
	if err != nil {
		return err
	}
	defer b.close()
	if o.profile != "" {
		file, err := os.Create(o.profile)
		if err != nil {
			return err
		}
		defer file.Close()
		if err := pprof.StartCPUProfile(file); err != nil {
			return err
		}
		defer pprof.StopCPUProfile()
	}

	if err := b.writeRatios(ctx); err != nil {
		return err
	}
	return b.writeReports(ctx)
}

func (b *bench) writeRatios(ctx context.Context) error {
	chosen := slices.DeleteFunc(slices.Clone(rows), func(r row) bool { return !b.only.MatchString(r.name) })
	if len(chosen) == 0 {
		return nil
	}
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	defer table.Flush()
	fmt.Fprintf(table, "work, on %d accounts\ta second\tpgbench\tratio\trange\ttarget\tpeak memory\n", accounts)
	for _, r := range chosen {
		line, err := b.compare(ctx, r)
		if b.afterRow != nil {
			err, b.afterRow = errors.Join(err, b.afterRow()), nil
		}
		if err != nil {
			return fmt.Errorf("%s: %w", r.name, err)
		}
		fmt.Fprintln(table, line)
	}
	return nil
}

func (b *bench) compare(ctx context.Context, r row) (string, error) {
	work, err := r.prepare(ctx, b)
	if err != nil {
		return "", err
	}
	var (
		ours, theirs, ratios []float64
		peak                 int64
	)
	for i := range b.rounds {
		baseline, err := b.pgbench(ctx)
		if err != nil {
			return "", err
		}
		result, err := work(ctx)
		if err != nil {
			return "", err
		}
		ours, theirs, ratios = append(ours, result.perSecond), append(theirs, baseline), append(ratios, result.perSecond/baseline)
		peak = max(peak, result.peakBytes)
		fmt.Fprintf(os.Stderr, "%s, round %d: %.0f a second, pgbench %.0f\n", r.name, i+1, result.perSecond, baseline)
	}
	var verdict, memory string
	switch {
	case median(ratios) < r.target, peak > maxPeakBytes:
		verdict = fmt.Sprint(r.target, " SHORT")
	case r.target > 0:
		verdict = fmt.Sprint(r.target, " met")
	}
	if peak > 0 {
		memory = fmt.Sprintf("%d MB", peak/1e6)
	}
	return fmt.Sprintf("%s\t%.0f\t%.0f\t%.2f\t%.2f-%.2f\t%s\t%s",
		r.name, median(ours), median(theirs), median(ratios), slices.Min(ratios), slices.Max(ratios), verdict, memory), nil
}

func median[T cmp.Ordered](values []T) T { return slices.Sorted(slices.Values(values))[len(values)/2] }
