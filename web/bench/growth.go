package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	mathrand "math/rand/v2"
	"net/url"
	"os"
	"slices"
	"strconv"
	"time"

	"github.com/jackc/pgx/v5"

	"bursar/domain/access"
)

const (
	entriesPerDay = 10_000
	// maxGrowth is how much longer work may take on the larger books.
	maxGrowth     = 1.5
	warmUpViews   = 10
	viewsPerRound = 20
)

type page struct {
	name string
	path func() string
}

func fixed(path string) func() string { return func() string { return path } }

func anyAccount(tab string) func() string {
	return func() string { return "/accounts/" + prisonerNumber(mathrand.IntN(accounts)) + tab }
}

var pages = []page{
	{"home page", fixed("/")},
	{"an account's ledger", anyAccount("")},
	{"an account's transactions", anyAccount("/transactions")},
	{"search by name", func() string { return "/accounts?q=" + url.QueryEscape("示例"+strconv.Itoa(mathrand.IntN(accounts))) }},
	{"search by payer", func() string {
		name, _ := relative(mathrand.IntN(accounts))
		return "/accounts?party=" + url.QueryEscape(name)
	}},
	{"search by amount", func() string { return "/accounts?amount=" + strconv.Itoa(200+mathrand.IntN(200)) }},
	{"review queue", fixed("/reviews")},
	{"payout queue", fixed("/payouts")},
	{"discrepancy queue", fixed("/discrepancies")},
	{"suspense queue", fixed("/suspense")},
}

// timings are how long one thing took each time, on the smaller books and on the larger.
type timings [2][]time.Duration

// growth compares two prisons that differ only in the length of their history.
func growth(ctx context.Context, b *bench, table io.Writer) error {
	var (
		prisons [2]*prison
		sizes   [2]int64
	)
	for i, entries := range []int{b.smaller, b.larger} {
		start := time.Now()
		p, err := b.oldPrison(ctx, entries, 0)
		if err != nil {
			return err
		}
		prisons[i] = p
		if sizes[i], err = p.count(ctx, `select count(*) from entries`); err != nil {
			return err
		}
		fmt.Fprintf(os.Stderr, "growth: %d entries made in %.0f s\n", sizes[i], time.Since(start).Seconds())
	}
	if _, err := b.admin.Exec(ctx, `checkpoint`); err != nil {
		return err
	}
	views, err := b.timePages(ctx, prisons)
	if err != nil {
		return err
	}
	steps, err := b.timeDays(ctx, prisons)
	if err != nil {
		return err
	}

	fmt.Fprintf(table, "milliseconds, by entries\tmedian at %d\tat %d\tratio\ttarget\tp95 at %[1]d\tat %[2]d\n", sizes[0], sizes[1])
	writeTimings(table, views, wholeWorkday, steps)
	return nil
}

func writeTimings(table io.Writer, views []timings, steps []step, took []timings) {
	for i, t := range views {
		fmt.Fprintf(table, "%s\t%s\t%s\t%s\n", pages[i].name, t.compare(true), milliseconds(p95(t[0])), milliseconds(p95(t[1])))
	}
	for i, t := range took {
		hasTarget := slices.Contains([]string{buying.name, importing.name, closing.name}, steps[i].name)
		fmt.Fprintf(table, "%s\t%s\t\t\n", steps[i].name, t.compare(hasTarget))
	}
}

func (t timings) compare(hasTarget bool) string {
	ratio, verdict := float64(median(t[1]))/float64(median(t[0])), ""
	switch {
	case hasTarget && ratio > maxGrowth:
		verdict = fmt.Sprint(maxGrowth, " SHORT")
	case hasTarget:
		verdict = fmt.Sprint(maxGrowth, " met")
	}
	return fmt.Sprintf("%s\t%s\t%.2f\t%s", milliseconds(median(t[0])), milliseconds(median(t[1])), ratio, verdict)
}

func p95(times []time.Duration) time.Duration {
	return slices.Sorted(slices.Values(times))[(len(times)*95-1)/100]
}

func milliseconds(d time.Duration) string { return fmt.Sprintf("%.1f", d.Seconds()*1000) }

// oldPrison has about that many entries, in closed days up to yesterday, and work in every queue.
// Its database has so many other prisons.
func (b *bench) oldPrison(ctx context.Context, entries, others int) (*prison, error) {
	copies := max(entries/(sampleDays*entriesPerDay)-1, 0)
	p, err := b.newPrison(ctx, sampleDays+1, copies*sampleDays)
	if err != nil {
		return nil, err
	}
	if err := p.addPastStatements(ctx, copies*sampleDays); err != nil {
		return nil, err
	}
	for day := range sampleDays {
		if _, err := p.play(ctx, wholeWorkday); err != nil {
			return nil, err
		}
		if day == 0 {
			if err := p.analyse(ctx); err != nil {
				return nil, err
			}
		}
	}
	if err := p.expectNothingOpen(ctx); err != nil {
		return nil, err
	}
	if err := errors.Join(p.fill(ctx, copies, earlier), p.addNeighbours(ctx, others)); err != nil {
		return nil, err
	}
	if err := p.analyse(ctx); err != nil {
		return nil, err
	}
	if _, err := p.play(ctx, unresolvedWorkday); err != nil {
		return nil, err
	}
	return p, errors.Join(p.orderPayouts(ctx, p.DB), p.addStaff(ctx, "supervisor", access.Supervisor))
}

// visit starts the prison's server and signs in, until leave is called.
func (p *prison) visit(ctx context.Context) (_ user, leave func() error, _ error) {
	// The daily check would refuse the copies' seals. This takes its turn, as another server would.
	other, err := pgx.Connect(ctx, p.place.DatabaseURL)
	if err != nil {
		return user{}, nil, err
	}
	_, err = other.Exec(ctx, `select pg_advisory_lock(hashtextextended('loop seals', 0))`)
	if err != nil {
		return user{}, nil, errors.Join(err, other.Close(ctx))
	}
	served, err := p.serve(ctx)
	if err != nil {
		return user{}, nil, errors.Join(err, other.Close(ctx))
	}
	leave = func() error { return errors.Join(served.stop(), other.Close(ctx)) }
	u, err := served.signIn(ctx, "supervisor")
	if err == nil {
		err = u.view(ctx, warmUpViews, make([]timings, len(pages)), 0)
	}
	if err != nil {
		return user{}, nil, errors.Join(err, leave())
	}
	return u, leave, nil
}

// view fetches each page so many times, and adds how long that took to one side of its timings.
func (u user) view(ctx context.Context, views int, times []timings, side int) error {
	for range views {
		for i, page := range pages {
			path, start := page.path(), time.Now()
			if err := u.get(ctx, path); err != nil {
				return err
			}
			times[i][side] = append(times[i][side], time.Since(start))
		}
	}
	return nil
}

// timePages asks the two servers in turn, so that a machine whose speed drifts affects both.
func (b *bench) timePages(ctx context.Context, prisons [2]*prison) (_ []timings, err error) {
	var users [2]user
	for i, p := range prisons {
		u, leave, failure := p.visit(ctx)
		if failure != nil {
			return nil, failure
		}
		defer func() { err = errors.Join(err, leave()) }()
		users[i] = u
	}
	times := make([]timings, len(pages))
	for range b.rounds * viewsPerRound {
		for size, u := range users {
			if err := u.view(ctx, 1, times, size); err != nil {
				return nil, err
			}
		}
	}
	return times, nil
}

// timeDays plays a further real day at each prison in each round.
func (b *bench) timeDays(ctx context.Context, prisons [2]*prison) ([]timings, error) {
	times := make([]timings, len(wholeWorkday))
	for range b.rounds {
		for size, p := range prisons {
			took, err := p.play(ctx, wholeWorkday)
			if err != nil {
				return nil, err
			}
			for i := range took {
				times[i][size] = append(times[i][size], took[i])
			}
		}
	}
	return times, errors.Join(prisons[0].expectNothingOpen(ctx), prisons[1].expectNothingOpen(ctx))
}
