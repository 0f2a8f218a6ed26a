package accuracy

import (
	"fmt"
	"io"
	"maps"
	"slices"
	"text/tabwriter"
)

// tally counts the verdicts on some lines.
type tally struct {
	lines    int
	outcomes [tooEarly + 1]int
	guessed  int // booked rightly, but on suggestion alone
	// byName are approved receipts and marked returns that were booked rightly on their party's name and amount.
	byName     int
	identified share
	ranked     share
	// tied are those of ranked whose clues fit another candidate as well.
	tied share
}

type share struct{ hits, of int }

func (s *share) count(hit bool) {
	s.of++
	if hit {
		s.hits++
	}
}

func (s share) reaches(percent int) bool { return s.of > 0 && s.hits*100 >= s.of*percent }

func (s share) String() string {
	if s.of == 0 {
		return "-"
	}
	return fmt.Sprintf("%.2f%% of %d", 100*float64(s.hits)/float64(s.of), s.of)
}

// add counts a verdict, and says in which ways it is a miss.
func (t *tally) add(v verdict) (misses []string) {
	t.lines++
	t.outcomes[v.outcome]++
	switch {
	case v.outcome == wrong:
		misses = append(misses, "booked wrongly")
	case v.outcome == tooEarly:
		misses = append(misses, "counted apart, as the evidence came later")
	case v.outcome == right && !v.Bookable && v.Amount > 0 && v.Name != "" && (v.Receipt != nil || v.Payout != nil):
		t.byName++
	case v.outcome == right && !v.Bookable:
		t.guessed++
		misses = append(misses, "booked rightly on suggestion alone")
	}
	if v.Identified {
		t.identified.count(v.outcome == right)
		if v.outcome == waiting {
			misses = append(misses, "identified, but waiting")
		}
	}
	if v.Clued && v.outcome == waiting {
		t.ranked.count(v.rightFirst)
		if v.Tied {
			t.tied.count(v.rightFirst)
		}
		if !v.rightFirst {
			misses = append(misses, "right candidate not first")
		}
	}
	return misses
}

type report struct {
	all    tally
	kinds  map[string]*tally
	misses map[string][]string
	faults []string
}

func (r *report) add(seed uint64, verdicts []verdict, faults []string) {
	for _, v := range verdicts {
		if r.kinds[v.Kind] == nil {
			r.kinds[v.Kind] = &tally{}
		}
		r.kinds[v.Kind].add(v)
		for _, miss := range r.all.add(v) {
			heading := miss + " · " + v.Kind
			r.misses[heading] = append(r.misses[heading], fmt.Sprintf("seed %d, %s is %.19s%s; %s", seed, v.Line, key(v.Line), orNothing(v.Tied, " (tied)"), v.did))
		}
	}
	for _, fault := range faults {
		r.faults = append(r.faults, fmt.Sprintf("seed %d, %s", seed, fault))
	}
}

func (r *report) write(out io.Writer, examples int) {
	list := func(heading string, lines []string) {
		fmt.Fprintf(out, "%s: %d\n", heading, len(lines))
		for _, line := range lines[:min(len(lines), examples)] {
			fmt.Fprintf(out, "    %s\n", line)
		}
	}
	fmt.Fprint(out, "Misses. A line is shown as [summary|text|name|account|sub-account|reference].\n\n")
	for _, heading := range slices.Sorted(maps.Keys(r.misses)) {
		list(heading, r.misses[heading])
	}
	list("payouts and balances that are wrong although their lines are not", r.faults)

	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "\nlines\tunaided\twrong\tguessed\tno trace\ttoo early\tidentified, booked\twaiting, right first\tkind")
	row := func(kind string, t *tally) {
		fmt.Fprintf(table, "%d\t%.1f%%\t%d\t%d\t%d\t%d\t%s\t%s\t%s\n", t.lines, 100*float64(t.lines-t.outcomes[waiting])/float64(t.lines),
			t.outcomes[wrong], t.guessed, t.outcomes[traceless], t.outcomes[tooEarly], t.identified, t.ranked, kind)
	}
	for _, kind := range slices.Sorted(maps.Keys(r.kinds)) {
		row(kind, r.kinds[kind])
	}
	row("all", &r.all)

	all := r.all
	fmt.Fprintf(table, "\nbooked wrongly where a clue pointed elsewhere, or on suggestion alone\t%d\taim 0\n", all.outcomes[wrong]+all.guessed)
	fmt.Fprintf(table, "    of which right by luck (guessed)\t%d\t\n", all.guessed)
	fmt.Fprintf(table, "with an identifying clue and nothing against it, booked unaided\t%s\taim %d%%\n", all.identified, aimBooked)
	fmt.Fprintf(table, "waiting with a true clue, the right candidate first\t%s\taim %d%%\n", all.ranked, aimFirst)
	fmt.Fprintf(table, "    of those whose clues fit a namesake or an equal amount as well (tied)\t%s\t\n", all.tied)
	fmt.Fprintf(table, "counted apart: wrong, with nothing that pointed elsewhere (no trace)\t%d\t\n", all.outcomes[traceless])
	fmt.Fprintf(table, "counted apart: wrong, and the evidence came only afterwards (too early)\t%d\t\n", all.outcomes[tooEarly])
	fmt.Fprintf(table, "counted apart: a receipt or marked return, booked rightly on name and amount\t%d\t\n", all.byName)
	table.Flush()
}
