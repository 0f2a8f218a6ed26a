package bill

import (
	"fmt"
	"regexp"
	"strconv"

	"bursar/domain/fault"
	"bursar/domain/format/charset"
	"bursar/domain/money"
)

// Range is a run of a bill's units, one per fen, with both ends included. The
// zero Range means none.
type Range struct {
	Start int64 `json:"start"`
	End   int64 `json:"end"`
}

// MaxUnit is the largest end of a range: twelve digits.
const MaxUnit = 999_999_999_999

var (
	twoEnds = regexp.MustCompile(`^(\d{1,12})[-,~–—](\d{1,12})$`)
	noRange = regexp.MustCompile(`^(0+|[-–—]+|0+[-,~–—]0+)$`)
)

// ParseRange reads a range, padded or not. "0" and "--" mark a bill that cannot
// be split, and give the zero Range.
func ParseRange(text string) (Range, error) {
	plain := compact(text)
	if noRange.MatchString(plain) {
		return Range{}, nil
	}
	ends := twoEnds.FindStringSubmatch(plain)
	if ends == nil {
		return Range{}, fault.Invalid("invalid_range", "“{0}” is not a range. Write it like 101-100100, or 0 for a bill that cannot be split.", charset.Excerpt(text))
	}
	start, _ := strconv.ParseInt(ends[1], 10, 64)
	end, _ := strconv.ParseInt(ends[2], 10, 64)
	r := Range{start, end}
	return r, r.check()
}

func (r Range) check() error {
	if r.Start < 1 || r.End < r.Start || r.End > MaxUnit {
		return fault.Invalid("invalid_range", "The range {0} must start at 1 or above, run upwards and have at most twelve digits a side.", r)
	}
	return nil
}

// Units returns the units of a piece that states this range and amount, and
// refuses the two if they disagree. A bill with no range counts from 1.
func (r Range) Units(amount money.Amount) (Range, error) {
	if err := amount.CheckPositive(); err != nil {
		return Range{}, err
	}
	if r.IsZero() {
		r = Range{1, int64(amount)}
	}
	if err := r.check(); err != nil {
		return Range{}, err
	}
	if r.Amount() != amount {
		return Range{}, fault.Invalid("range_mismatch", "The range {0} is worth {1}, but the amount is {2}.", r, r.Amount(), amount)
	}
	return r, nil
}

// IsZero reports whether there is no range.
func (r Range) IsZero() bool { return r == Range{} }

// Amount is what the range is worth.
func (r Range) Amount() money.Amount {
	if r.IsZero() {
		return 0
	}
	return money.Amount(r.End - r.Start + 1)
}

// Overlaps reports whether the ranges share a unit.
func (r Range) Overlaps(other Range) bool { return r.Start <= other.End && other.Start <= r.End }

// Covers reports whether every unit of the other is in this range.
func (r Range) Covers(other Range) bool { return r.Start <= other.Start && other.End <= r.End }

func (r Range) String() string { return fmt.Sprintf("%d–%d", r.Start, r.End) }

// Within returns the units that the range shares with one that overlaps it.
func (r Range) Within(other Range) Range {
	return Range{Start: max(r.Start, other.Start), End: min(r.End, other.End)}
}
