package statement

import (
	"slices"

	"bursar/domain/calendar"
	"bursar/domain/money"
	"bursar/domain/phrase"
)

// Period is a run of days, both ends included.
type Period struct{ From, Through calendar.Day }

// Extent is what one imported statement vouches for.
type Extent struct {
	From, To calendar.Day
	// WholeThrough is the last day of which it has every line. An export may
	// have been made in the middle of its last day.
	WholeThrough calendar.Day
	// Dated means that the statement states its period. Otherwise From and To
	// are the days of its first and last line.
	Dated bool
	// Drift is its opening balance less the one that follows from the bank
	// account's opening balance and our lines. It is nil if it has no balances.
	Drift *money.Amount
}

// Extent returns what the statement vouches for when it is imported on the given
// day. It reports false for one that has neither a period nor a line.
func (s Statement) Extent(today calendar.Day) (Extent, bool) {
	extent := Extent{From: s.From, To: min(s.To, today), Dated: s.From != 0 && s.To != 0}
	extent.WholeThrough = min(s.To, today-1)
	if len(s.Lines) > 0 {
		first, last := s.Lines[0].BookedOn, s.Lines[len(s.Lines)-1].BookedOn
		if extent.From == 0 || first < extent.From {
			extent.From = first
		}
		extent.To, extent.WholeThrough = max(extent.To, last), max(extent.WholeThrough, last-1)
	}
	if extent.From == 0 {
		extent.From = extent.To
	}
	return extent, extent.To != 0 && extent.From <= extent.To
}

// Gap is a break in the chain of statements.
type Gap struct {
	// After is the last day before it that a statement reaches, and Before the
	// first day of the next statement.
	After, Before calendar.Day
	// Missing is the sum of the lines that we lack, where balances tell.
	Missing money.Amount
}

// Coverage says for which days we hold every line. Only files count, since a
// line's absence from a Farm pull proves nothing.
type Coverage struct {
	Gapless []Period // oldest first
	Gaps    []Gap
	// Last is the latest day that a statement reaches, or the opening date.
	Last calendar.Day
}

// Covers reports whether statements show every line of these days.
func (c Coverage) Covers(from, through calendar.Day) bool {
	return slices.ContainsFunc(c.Gapless, func(p Period) bool { return p.From <= from && through <= p.Through })
}

// Chain follows statements, in the order of their first lines, from the opening
// date on. Two are joined if their balances meet or, lacking those, their days.
func Chain(openingDate calendar.Day, extents []Extent) Coverage {
	var (
		coverage = Coverage{Last: openingDate}
		run      = Period{From: openingDate + 1, Through: openingDate}
		drift    money.Amount
		dated    = true
	)
	endRun := func() {
		if run.From <= run.Through {
			coverage.Gapless = append(coverage.Gapless, run)
		}
	}
	for _, extent := range extents {
		if extent.To <= openingDate {
			continue
		}
		gap := Gap{After: coverage.Last, Before: extent.From}
		daysApart := extent.From > coverage.Last+1
		if extent.Drift != nil {
			gap.Missing, drift = *extent.Drift-drift, *extent.Drift
		}
		switch {
		case gap.Missing != 0, daysApart && extent.Drift == nil && dated && extent.Dated:
			coverage.Gaps = append(coverage.Gaps, gap)
			endRun()
			run = Period{From: max(extent.From, coverage.Last+1)}
		case daysApart && (extent.Drift == nil || dated && extent.Dated):
			// Nothing says that a line is missing, and nothing that none is: the days
			// between may have been quiet, or their lines may cancel out.
			endRun()
			run = Period{From: extent.From}
		}
		run.Through = max(run.Through, extent.WholeThrough)
		if extent.To >= coverage.Last {
			coverage.Last, dated = extent.To, extent.Dated
		}
	}
	endRun()
	return coverage
}

// Describe says what is missing.
func (g Gap) Describe() phrase.Message {
	if g.Missing == 0 {
		return phrase.Say("No statement covers the days between {0} and {1}. Import one that does.", g.After, g.Before)
	}
	return phrase.Say("The statement from {1} does not follow on from what we have up to {0}: lines that come to {2} are missing. Import the statement between them.",
		g.After, g.Before, g.Missing)
}
