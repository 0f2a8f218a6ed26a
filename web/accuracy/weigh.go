package accuracy

import (
	"slices"
	"time"
)

// weigh says what could be known of each line. Identifying clues are our reference, the
// account of a payee or of an expected or registered payer, a whole prisoner number or
// sub-account, a reviewed rule, and the total of a file or a cash sheet. An amount, a
// name, a payer seen before and a word of a payer's only suggest.
func (g *generator) weigh() {
	arriving := slices.Clone(g.Lines)
	slices.SortStableFunc(arriving, func(a, b *Line) int { return a.filed.Compare(b.filed) })
	seen := map[*Relative][]*Prisoner{}
	for _, line := range arriving {
		if line.For == nil {
			continue
		}
		if booked := g.weighDeposit(line, seen[line.payer]); booked != nil && line.payer != nil {
			seen[line.payer] = append(seen[line.payer], booked)
		}
	}
	for _, line := range g.Lines { // a debit comes before its return
		switch {
		case line.Payout != nil:
			g.weighPayout(line)
		case line.File != nil:
			alone := !slices.ContainsFunc(g.files, func(f *File) bool {
				return f != line.File && (f.total == -line.Amount || f.paid == -line.Amount)
			})
			line.Evidence = Evidence{Identified: alone || line.quotesFile, Bookable: true, Clued: true, Tied: !alone && !line.quotesFile}
		case line.Sheet != nil:
			alone := g.sheetsLike(line) == 1
			line.Evidence = Evidence{Identified: alone, Bookable: true, Clued: true, Tied: !alone}
		}
	}
}

// weighDeposit returns whom the line is bound to be booked to, rightly or not, if anyone.
// Its payer has been seen to pay for those in before.
func (g *generator) weighDeposit(line *Line, before []*Prisoner) *Prisoner {
	var (
		truth      = line.For
		numbered   = g.byNumber[line.note.Number]
		registered = line.payer.registeredFor(at(len(g.days), 0))
		named      = g.named(line)
	)
	// alone returns the one prisoner whom the line identifies, if nothing is against him.
	alone := func(registered []*Prisoner) *Prisoner {
		one := numbered
		switch {
		case line.SubAccount != "" && one != nil && one != truth:
			return nil
		case line.SubAccount != "":
			one = truth
		case one == nil && len(registered) == 1:
			one = registered[0]
		}
		for _, others := range [][]*Prisoner{registered, named, before} {
			if len(others) > 0 && !slices.Contains(others, one) {
				return nil
			}
		}
		return one
	}
	one := alone(registered)

	line.Bookable = numbered == truth || line.SubAccount != "" || slices.Contains(registered, truth)
	line.Identified = one == truth && !g.hasRival(line)
	line.Clued = line.Bookable || slices.Contains(named, truth) || slices.Contains(before, truth)
	line.Tied = !line.Bookable && !slices.Contains(before, truth) && len(named) > 1
	if one != truth && !line.Clued {
		line.Traceless = one
	} else if one != truth && one != nil && slices.Contains(named, one) {
		line.Traceless = one // a namesake's number
	}
	if first := alone(line.payer.registeredFor(line.filed)); first != one && first != truth {
		line.TooEarly = first
	}
	if bare := line.payer.registeredFor(line.filed.Add(-7 * time.Hour)); line.pulledFirst && len(bare) == 1 && bare[0] != truth {
		line.TooEarly = bare[0]
	}
	return one
}

// named returns the prisoners whose name the payer typed. His own name says nothing.
func (g *generator) named(line *Line) []*Prisoner {
	name := []rune(line.note.Name)
	if len(name) == 0 || line.note.Name == line.Name {
		return nil
	}
	if whole := g.byName[line.note.Name]; len(whole) > 0 {
		return whole
	}
	return g.byName[string(name[:2])]
}

// hasRival reports whether one of our records has an identifying clue on a deposit too.
func (g *generator) hasRival(line *Line) bool {
	if line.payer == nil {
		return g.sheetsLike(line) > 0
	}
	return slices.ContainsFunc(g.Payouts, func(p *Payout) bool {
		return p.Payee == line.payer && (p.Amount == line.Amount || line.Kind == kindSentBack)
	})
}

// sheetsLike counts the cash sheets of about the line's day that have its amount.
func (g *generator) sheetsLike(line *Line) (count int) {
	const near = 4
	for _, sheet := range g.sheets {
		if apart := dayOf(line.At) - sheet.day; sheet.Total == line.Amount && max(apart, -apart) <= near {
			count++
		}
	}
	return count
}

func (g *generator) weighPayout(line *Line) {
	p, quoted := line.Payout, line.Reference+line.Text != ""
	line.Clued, line.Identified = true, quoted || line.Account != ""
	// A line may be tied by its amount to what the bank has already reported.
	line.Bookable = line.Identified || line == p.Debit && p.SaidPaid || line == p.Return && p.SaidFailed
	line.Tied = line.Anonymous() && slices.ContainsFunc(g.Payouts, func(other *Payout) bool { return other != p && other.Amount == p.Amount })
	if line == p.Return {
		// Nothing comes back before it is known to have left, and a registered payer may be paying in.
		line.Identified = line.Identified && p.Debit.Identified && (quoted || len(p.Payee.registrations) == 0)
	}
}
