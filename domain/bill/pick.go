package bill

import (
	"cmp"
	"slices"

	"bursar/domain/calendar"
	"bursar/domain/fault"
	"bursar/domain/money"
	"bursar/domain/phrase"
)

// Candidate is a piece that the business may use.
type Candidate struct {
	Piece     PieceID
	Amount    money.Amount
	Available money.Amount
	Matures   calendar.Day
	Divisible bool // the bill can be split, and the business may take part of it
}

// Want is an amount to make up.
type Want struct {
	Amount money.Amount
	// MaxCount is the most bills to use. Zero is as many as a business may have.
	MaxCount int
	// MinRemainder is the least that a split may leave of a piece.
	MinRemainder money.Amount
}

// Check refuses a want that is out of range.
func (w Want) Check() error {
	return cmp.Or(w.CheckLimits(), fault.On("want", w.Amount.CheckPositive()))
}

// CheckLimits is Check without the amount.
func (w Want) CheckLimits() error {
	switch {
	case w.MaxCount < 0 || w.MaxCount > MaxLines:
		return fault.Invalid("invalid_count", "This must be from {0} to {1}.", 1, MaxLines).On("max_count")
	case w.MinRemainder < 0:
		return fault.Invalid("invalid_amount", "This may not be negative.").On("min_remainder")
	}
	return nil
}

// Strategy is a way to choose.
type Strategy string

// The strategies.
const (
	Exact    Strategy = "exact"
	Fewest   Strategy = "fewest"
	Whole    Strategy = "whole"
	Nearest  Strategy = "nearest"
	Farthest Strategy = "farthest"
)

// allStrategies lists every strategy, in the order in which they are proposed.
var allStrategies = []Strategy{Exact, Fewest, Whole, Nearest, Farthest}

// Label names the strategy for people.
func (s Strategy) Label() phrase.Text {
	return map[Strategy]phrase.Text{
		Exact: "One bill of exactly this amount", Fewest: "Fewest bills", Whole: "Whole bills, at most one split",
		Nearest: "Nearest maturity first", Farthest: "Farthest maturity first",
	}[s]
}

// Pick is an amount taken from a candidate.
type Pick struct {
	Candidate
	Take money.Amount
}

// Splits reports whether the piece would be split.
func (p Pick) Splits() bool { return p.Take < p.Amount }

// Left is what would stay available.
func (p Pick) Left() money.Amount { return p.Available - p.Take }

// Proposal is one way to make up the amount exactly.
type Proposal struct {
	Strategies []Strategy // all that arrived at it
	Picks      []Pick     // by maturity
}

// Propose returns each strategy's proposal, with equal ones merged. A strategy
// that finds none within its bounded search is left out.
func Propose(candidates []Candidate, want Want) []Proposal {
	want.MaxCount = cmp.Or(want.MaxCount, MaxLines)
	usable := slices.DeleteFunc(slices.Clone(candidates), func(c Candidate) bool {
		return c.Available <= 0 || !c.Divisible && (c.Available < c.Amount || c.Amount > want.Amount)
	})
	largest := sortedCandidates(usable, func(a, b Candidate) int {
		return cmp.Or(cmp.Compare(b.Available, a.Available), cmp.Compare(a.Matures, b.Matures))
	})

	var proposals []Proposal
	for _, strategy := range allStrategies {
		picks := strategy.choose(largest, want)
		if picks == nil {
			continue
		}
		slices.SortFunc(picks, func(a, b Pick) int { return cmp.Or(cmp.Compare(a.Matures, b.Matures), cmp.Compare(a.Piece, b.Piece)) })
		if i := slices.IndexFunc(proposals, func(p Proposal) bool { return slices.Equal(p.Picks, picks) }); i >= 0 {
			proposals[i].Strategies = append(proposals[i].Strategies, strategy)
		} else {
			proposals = append(proposals, Proposal{Strategies: []Strategy{strategy}, Picks: picks})
		}
	}
	return proposals
}

// choose takes the candidates largest first.
func (s Strategy) choose(largest []Candidate, want Want) []Pick {
	switch s {
	case Exact:
		if i := slices.IndexFunc(largest, func(c Candidate) bool { return c.intact() && c.Amount == want.Amount }); i >= 0 {
			return []Pick{{largest[i], want.Amount}}
		}
		return nil
	case Fewest:
		return newPickSearch(largest, largest, want).fewest()
	case Whole:
		// Using what is left of a piece that others have locked would split it too.
		intact := slices.DeleteFunc(slices.Clone(largest), func(c Candidate) bool { return !c.intact() })
		search := newPickSearch(intact, intact, want)
		if picks := search.unsplit(); picks != nil {
			return picks
		}
		return search.fewest()
	}
	sign := map[Strategy]int{Nearest: 1, Farthest: -1}[s]
	byMaturity := sortedCandidates(largest, func(a, b Candidate) int {
		return cmp.Or(sign*cmp.Compare(a.Matures, b.Matures), cmp.Compare(b.Available, a.Available))
	})
	return newPickSearch(byMaturity, largest, want).run(want.MaxCount, true)
}

func (c Candidate) intact() bool { return c.Available == c.Amount }

func sortedCandidates(candidates []Candidate, compare func(a, b Candidate) int) []Candidate {
	ordered := slices.Clone(candidates)
	slices.SortFunc(ordered, func(a, b Candidate) int { return cmp.Or(compare(a, b), cmp.Compare(a.Piece, b.Piece)) })
	return ordered
}
