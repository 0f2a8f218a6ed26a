package bill

import (
	"cmp"
	"slices"

	"bursar/domain/fault"
	"bursar/domain/money"
	"bursar/domain/ref"
)

// placed returns the locks that have a range, lowest first.
func (p Piece) placed() []Lock {
	placed := slices.DeleteFunc(slices.Clone(p.Locks), func(lock Lock) bool { return lock.Range.IsZero() })
	slices.SortFunc(placed, func(a, b Lock) int { return cmp.Compare(a.Range.Start, b.Range.Start) })
	return placed
}

// PreSplit gives the business's locks their ranges and returns those locks, each
// with the trade that name gives it. The piece itself is not cut.
//
// By custom the low end is sent. The lowest gap that holds the whole amount is
// used; where none does, the amount is sent in fragments.
func (p Piece) PreSplit(business ref.ID, name func(Range) ref.ID) (Piece, []Lock) {
	freed := p.Unlock(func(lock Lock) bool { return lock.Business == business && lock.Range.IsZero() })
	wanted := freed.Available - p.Available

	gaps := p.Gaps()
	if roomy := slices.IndexFunc(gaps, func(gap Range) bool { return gap.Amount() >= wanted }); roomy >= 0 {
		gaps = gaps[roomy:]
	}
	var made []Lock
	for _, gap := range gaps {
		if wanted == 0 {
			break
		}
		amount := min(wanted, gap.Amount())
		units := Range{gap.Start, gap.Start + int64(amount) - 1}
		made = append(made, Lock{Business: business, Amount: amount, Range: units, Trade: name(units)})
		wanted -= amount
	}
	p.Locks = append(freed.Locks, made...)
	return p, made
}

// NextCut returns the first unit of the upper child, in the next split that
// brings the units closer to being a piece. It returns 0 once they are one.
func (p Piece) NextCut(units Range) int64 {
	switch {
	case units.Start > p.Range.Start:
		return units.Start
	case units.End < p.Range.End:
		return units.End + 1
	}
	return 0
}

// Split is a piece cut in two.
type Split struct {
	Parent, Low, High Piece
}

// Split cuts the piece before the unit at. Locks follow to the children: one
// with a range goes where its range is, and one that is only an amount goes
// where there is room, divided if neither child has enough.
func (p Piece) Split(at int64) (Split, error) {
	if !p.Face.Splittable || at <= p.Range.Start || at > p.Range.End {
		return Split{}, fault.Invalid("bill_not_splittable", "It cannot be split at {0}.", at).At(p.Name())
	}
	after, err := p.After(OnSplit)
	if err != nil {
		return Split{}, fault.At(p.Name(), err)
	}
	low, high := p.child(Range{p.Range.Start, at - 1}), p.child(Range{at, p.Range.End})

	for _, lock := range p.placed() {
		switch {
		case low.Range.Covers(lock.Range):
			low.inherit(lock, lock.Amount)
		case high.Range.Covers(lock.Range):
			high.inherit(lock, lock.Amount)
		default:
			return Split{}, fault.Conflict("range_taken", "The range {0} is not free.", lock.Range).At(p.Name())
		}
	}
	// Largest first, so that fewer have to be divided.
	loose := slices.DeleteFunc(slices.Clone(p.Locks), func(lock Lock) bool { return !lock.Range.IsZero() })
	slices.SortStableFunc(loose, func(a, b Lock) int { return cmp.Compare(b.Amount, a.Amount) })
	for _, lock := range loose {
		toLow := min(lock.Amount, low.Available)
		if toLow < lock.Amount && lock.Amount <= high.Available {
			toLow = 0
		}
		low.inherit(lock, toLow)
		high.inherit(lock, lock.Amount-toLow)
	}

	p.State, p.Available, p.Locks = after, 0, nil
	return Split{Parent: p, Low: low, High: high}, cmp.Or(low.Check(), high.Check())
}

func (p Piece) child(units Range) Piece {
	p.ID, p.Parent, p.Range, p.Available, p.Locks = 0, p.ID, units, units.Amount(), nil
	return p
}

func (p *Piece) inherit(lock Lock, amount money.Amount) {
	if amount > 0 {
		lock.ID, lock.Amount = 0, amount
		p.Locks, p.Available = append(p.Locks, lock), p.Available-amount
	}
}

// CheckChildren reports children that do not partition the piece: a split piece
// has exactly two, and any other has none.
func (p Piece) CheckChildren(children []Range) error {
	slices.SortFunc(children, func(a, b Range) int { return cmp.Compare(a.Start, b.Start) })
	partition := len(children) == 2 && children[0].Start == p.Range.Start &&
		children[0].End+1 == children[1].Start && children[1].End == p.Range.End
	if p.Stock == SplitOut && partition || p.Stock != SplitOut && len(children) == 0 {
		return nil
	}
	return fault.Invalid("bill_unbalanced", "The pieces cut from it do not make it up exactly.").At(p.Name())
}
