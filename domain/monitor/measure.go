package monitor

import (
	"slices"
	"time"

	"bursar/domain/ledger"
	"bursar/domain/phrase"
)

// The windows over which things are measured.
const (
	Day   = 24 * time.Hour
	Week  = 7 * Day
	Month = 30 * Day
)

// Rate is a share that keeps its counts, so that a small sample can be told.
type Rate struct{ Part, Whole int }

func (r *Rate) count(in, part bool) {
	if in {
		r.Whole++
	}
	if in && part {
		r.Part++
	}
}

// Percent is the share to the nearest whole percent, and zero of nothing.
func (r Rate) Percent() int { return (200*r.Part + r.Whole) / max(2*r.Whole, 1) }

// Over compares without rounding.
func (r Rate) Over(percent int) bool { return 100*r.Part > percent*r.Whole }

// Under compares without rounding.
func (r Rate) Under(percent int) bool { return 100*r.Part < percent*r.Whole }

// Spans are lengths of time.
type Spans []time.Duration

// Percentile returns the span of nearest rank, or zero if there is none.
func (s Spans) Percentile(percent int) time.Duration {
	if len(s) == 0 {
		return 0
	}
	return slices.Sorted(slices.Values(s))[max((percent*len(s)+99)/100-1, 0)]
}

// Band is a bar of a histogram: the spans below its bound that no earlier band has.
type Band struct {
	Label phrase.Text
	Below time.Duration // zero for the last
	Count int
}

// Bands returns the histogram.
func (s Spans) Bands() []Band {
	bands := []Band{
		{Label: "< 1 min", Below: time.Minute}, {Label: "< 1 hour", Below: time.Hour},
		{Label: "< 1 day", Below: Day}, {Label: "< 1 week", Below: Week}, {Label: "Longer"},
	}
	for _, span := range s {
		bands[slices.IndexFunc(bands, func(b Band) bool { return b.Below == 0 || span < b.Below })].Count++
	}
	return bands
}

// Course is when a payout reached each state. What it has not reached is nil.
type Course struct {
	Entered                          time.Time
	SetAside, Sent, TimedOut, Ended  *time.Time
	Paid, Returned, BecameDeadLetter bool
}

// TransitStates are those in which time is measured.
var TransitStates = ledger.StatesThat(ledger.State.InTransit)

// Payouts sums up courses.
type Payouts struct {
	// Timeouts is of those sent, and Returns of those paid.
	Timeouts, Returns Rate
	// Compensations is of the timeouts that are decided: those that were settled,
	// against those that became dead letters.
	Compensations Rate
	// Stays has the time spent in each state by the payouts that have left it.
	Stays map[ledger.State]Spans
}

// Sum sums up the payouts that were entered from one instant until before another.
func Sum(courses []Course, from, until time.Time) Payouts {
	sum := Payouts{Stays: map[ledger.State]Spans{}}
	for _, c := range courses {
		if c.Entered.Before(from) || !c.Entered.Before(until) {
			continue
		}
		sum.Timeouts.count(c.Sent != nil, c.TimedOut != nil)
		sum.Returns.count(c.Paid, c.Returned)
		sum.Compensations.count(c.TimedOut != nil && (c.Ended != nil || c.BecameDeadLetter), !c.BecameDeadLetter)

		left := c.Ended
		for i, reached := range slices.Backward([]*time.Time{c.SetAside, c.Sent, c.TimedOut}) {
			if reached == nil {
				continue
			}
			if state := TransitStates[i]; left != nil {
				sum.Stays[state] = append(sum.Stays[state], left.Sub(*reached))
			}
			left = reached
		}
	}
	return sum
}

// Measures are an institution's work in hand, and its work in a recent window.
type Measures struct {
	Now     time.Time
	Courses []Course
	// InTransit and Open are the ages of money in transit and of open discrepancies.
	InTransit, Open Spans
	// Closed is how long the discrepancies that closed in the window took.
	Closed Spans
}

// Last sums up the payouts of the window that ends now.
func (m Measures) Last(window time.Duration) Payouts {
	return Sum(m.Courses, m.Now.Add(-window), m.Now.Add(time.Second))
}
