package bill

import (
	"slices"

	"bursar/domain/calendar"
	"bursar/domain/fault"
	"bursar/domain/money"
	"bursar/domain/phrase"
	"bursar/domain/ref"
	"bursar/domain/seal"
)

// Piece is a range of one bill in one holder's books.
type Piece struct {
	ID     PieceID
	Parent PieceID // the piece that it was split from, if any
	Bill   ID
	Holder HolderID
	Side   Side
	Range  Range
	// Available is the amount that no business has locked. It is kept, not
	// derived from the locks, so that the two can be checked against each other.
	Available money.Amount
	State
	RefusedOn calendar.Day // when payment was last refused, if it was
	Face      Face
	Locks     []Lock // the live ones
	// Broken means that its seal does not fit.
	Broken bool
}

// Amount is what the piece is worth.
func (p Piece) Amount() money.Amount { return p.Range.Amount() }

// Usable is the amount that the holder is free to spend: none of a pledged or flagged piece.
func (p Piece) Usable() money.Amount {
	if p.Risk != NoRisk || p.Circulation == Pledged {
		return 0
	}
	return p.Available
}

// Stated returns units of the bill as the exchange writes them: a bill that
// cannot be split has no range.
func (f Face) Stated(units Range) Range {
	if !f.Splittable {
		return Range{}
	}
	return units
}

// Name says which units of which bill, in a message.
func (f Face) Name(units Range) phrase.Message {
	if !f.Splittable {
		return phrase.Say("Bill {0}", f.Number)
	}
	return phrase.Say("Bill {0}, range {1}", f.Number, units)
}

// Name says which piece, in a message.
func (p Piece) Name() phrase.Message { return p.Face.Name(p.Range) }

// Lock is a business's claim on part of a piece. It is only an amount until the
// business is approved, and then a range that one trade carries.
type Lock struct {
	ID       int64 // zero until stored; a lock that changes is a new lock
	Business ref.ID
	Amount   money.Amount
	Range    Range
	Trade    ref.ID
}

// Locked is the sum of the piece's locks.
func (p Piece) Locked() money.Amount {
	var sum money.Amount
	for _, lock := range p.Locks {
		sum += lock.Amount
	}
	return sum
}

// Lock claims an amount for a business.
func (p Piece) Lock(business ref.ID, amount money.Amount) (Piece, error) {
	return p.add(Lock{Business: business, Amount: amount})
}

// LockRange claims given units, as the answer to a request for them does.
func (p Piece) LockRange(business, trade ref.ID, units Range) (Piece, error) {
	if !slices.ContainsFunc(p.Gaps(), func(gap Range) bool { return gap.Covers(units) }) {
		return p, fault.Invalid("range_taken", "The range {0} is not free.", units).At(p.Name())
	}
	return p.add(Lock{Business: business, Amount: units.Amount(), Range: units, Trade: trade})
}

func (p Piece) add(lock Lock) (Piece, error) {
	switch {
	case lock.Amount <= 0:
		return p, fault.At(p.Name(), lock.Amount.CheckPositive())
	case p.Stock != InStock:
		return p, errLeftStock.At(p.Name())
	case lock.Amount > p.Available:
		return p, fault.Invalid("insufficient_bill", "Only {0} is available, and {1} was asked for.", p.Available, lock.Amount).At(p.Name())
	case !p.Face.Splittable && lock.Amount != p.Amount():
		return p, fault.Invalid("bill_not_splittable", "It cannot be split. Use all {0} of it, or another bill.", p.Amount()).At(p.Name())
	}
	p.Available -= lock.Amount
	p.Locks = append(slices.Clone(p.Locks), lock)
	return p, nil
}

var (
	errLeftStock = fault.Invalid("bill_not_in_stock", "It has been split or has left stock since you saw it. Pick again.")
	errLocked    = fault.Conflict("bill_locked", "A business still has a lock on it.")
)

// Unlock ends the locks that match and restores their amounts. A second call
// finds none, so nothing is restored twice.
func (p Piece) Unlock(matches func(Lock) bool) Piece {
	var kept []Lock
	for _, lock := range p.Locks {
		if matches(lock) {
			p.Available += lock.Amount
		} else {
			kept = append(kept, lock)
		}
	}
	p.Locks = kept
	return p
}

// Gaps returns the ranges that no lock has been given, lowest first.
func (p Piece) Gaps() []Range {
	var gaps []Range
	next := p.Range.Start
	for _, lock := range p.placed() {
		if lock.Range.Start > next {
			gaps = append(gaps, Range{next, lock.Range.Start - 1})
		}
		next = lock.Range.End + 1
	}
	if next <= p.Range.End {
		gaps = append(gaps, Range{next, p.Range.End})
	}
	return gaps
}

// Check reports a piece whose balance and locks do not fit it.
func (p Piece) Check() error {
	held := p.Amount()
	if p.Stock != InStock {
		held = 0
	}
	if p.Available < 0 || p.Available+p.Locked() != held {
		return fault.Invalid("bill_unbalanced", "{0} available and {1} locked do not make {2}.", p.Available, p.Locked(), held).At(p.Name())
	}
	next := p.Range.Start
	for _, lock := range p.placed() {
		if lock.Range.Start < next || !p.Range.Covers(lock.Range) || lock.Range.Amount() != lock.Amount {
			return fault.Invalid("bill_unbalanced", "The locked range {0} overlaps another, lies outside the piece or differs from its amount.", lock.Range).At(p.Name())
		}
		next = lock.Range.End + 1
	}
	if p.Broken {
		return fault.Invalid(seal.CodeBroken, "{0} was changed outside Bursar, and is not used.", p.Name())
	}
	return nil
}

// Moved returns the piece after an event. One that leaves stock has nothing
// available, and may not be locked.
func (p Piece) Moved(event Event, today calendar.Day) (Piece, error) {
	state, err := p.After(event)
	switch {
	case err != nil:
		return p, fault.At(p.Name(), err)
	case state.Stock != InStock && len(p.Locks) > 0:
		return p, errLocked.At(p.Name())
	case state.Stock != InStock:
		p.Available = 0
	case event == OnDishonour && p.RefusedOn == 0:
		p.RefusedOn = today
	}
	p.State = state
	return p, nil
}

// Repeats reports whether the other is, or once was, this very piece.
func (p Piece) Repeats(other Piece) bool {
	return p.Bill == other.Bill && p.Holder == other.Holder && p.Side == other.Side && p.Range == other.Range
}

// Clashes reports whether the other's being in stock keeps this piece out. A unit
// has one owner, but a drawer and an acceptor may both owe it.
func (p Piece) Clashes(other Piece) bool { return other.Stock == InStock && p.shares(other) }

// Revives reports whether this piece would bring back units that left stock with the other.
func (p Piece) Revives(other Piece) bool { return other.Stock == Out && p.shares(other) }

func (p Piece) shares(other Piece) bool {
	return p.Bill == other.Bill && p.Side == other.Side && p.Range.Overlaps(other.Range) && (p.Side != Payable || p.Holder == other.Holder)
}

// MadeUpBy reports whether the pieces that a holder has, and those by which it owes, fit a range that was
// presented. Either sort covers all of it or is empty. Only one that is owed may reach beyond it, since others
// split a bill without telling its drawer.
func (r Range) MadeUpBy(held, owed []Piece) bool {
	fits := func(pieces []Piece) bool {
		missing := r.Amount()
		for _, piece := range pieces {
			missing -= piece.Range.Within(r).Amount()
		}
		return len(pieces) == 0 || missing == 0
	}
	beyond := slices.ContainsFunc(held, func(p Piece) bool { return !r.Covers(p.Range) })
	return len(held)+len(owed) > 0 && !beyond && fits(held) && fits(owed)
}
