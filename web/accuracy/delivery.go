package accuracy

import (
	"slices"
	"time"
)

// Statement is a file from the bank. It covers whole days, or ends at the time of its export.
type Statement struct {
	event
	Format      Format
	From, Until time.Time
	Opening     Fen
	Lines       []*Line
}

// Pull is lines that Farm shows, oldest first. It has only their amounts, times,
// fingerprints and the other parties' accounts.
type Pull struct {
	event
	Lines []*Line
}

// day says how a day's lines reach Bursar. Its file comes the next morning unless it is late.
type day struct {
	format Format
	// again is a second format in which the day comes.
	again                  Format
	pullBefore, pullAfter  bool
	atNoon, overlaps, late bool
}

var deliveries = []day{
	{format: CSV},
	{format: Camt},
	{format: MT940},
	{format: CSV, pullBefore: true},
	{format: Camt, pullBefore: true, pullAfter: true},
	{format: CSV, pullAfter: true, overlaps: true},
	{format: CSV, atNoon: true, again: Camt},
	{format: Camt, again: MT940},
	{format: CSV, late: true},
}

func (d day) showsSubAccounts() bool { return d.format != MT940 }

func (g *generator) planDays(count int) {
	for len(g.days) < count {
		for _, i := range g.Perm(len(deliveries)) {
			g.days = append(g.days, deliveries[i])
		}
	}
	g.days = g.days[:count]
}

func (g *generator) deliver() {
	for i, day := range g.days {
		start, noon, end := at(i, 0), at(i, 13), at(i+1, 0)
		morning := at(i+1, 7)
		if day.late {
			morning = at(i+3, 6)
		}
		if day.pullBefore {
			g.pull(noon, start, noon)
			g.pull(end, at(i, 11), end)
		}
		if day.atNoon {
			g.send(noon, day.format, start, noon)
		}
		if day.overlaps {
			g.send(morning, day.format, at(max(i-1, 0), 0), end)
		} else {
			g.send(morning, day.format, start, end)
		}
		if day.again != "" {
			g.send(morning.Add(time.Minute), day.again, start, end)
		}
		if day.pullAfter {
			g.pull(morning.Add(2*time.Minute), start, end)
		}
		if i%7 == 1 {
			g.tell(at(i, 20), Evening{})
		}
	}
	g.tell(at(len(g.days)+2, 20), Evening{})
}

// during returns the lines of a period, and the balance before them.
func (g *generator) during(from, until time.Time) ([]*Line, Fen) {
	index := func(instant time.Time) int {
		i, _ := slices.BinarySearchFunc(g.Lines, instant, func(line *Line, t time.Time) int { return line.At.Compare(t) })
		return i
	}
	first, opening := index(from), Prisoners*OpeningBalance
	if first > 0 {
		opening = g.Lines[first-1].Balance
	}
	return g.Lines[first:index(until)], opening
}

func (g *generator) send(when time.Time, format Format, from, until time.Time) {
	lines, opening := g.during(from, until)
	if len(lines) == 0 {
		return
	}
	for _, line := range lines {
		if line.filed.IsZero() || when.Before(line.filed) {
			line.filed = when
		}
	}
	g.tell(when, Statement{Format: format, From: from, Until: until, Opening: opening, Lines: lines})
}

func (g *generator) pull(when, from, until time.Time) {
	lines, _ := g.during(from, until)
	for _, line := range lines {
		line.pulledFirst = line.pulledFirst || line.filed.IsZero()
	}
	g.tell(when, Pull{Lines: lines})
}
