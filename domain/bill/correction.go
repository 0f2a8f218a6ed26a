package bill

import (
	"slices"

	"bursar/domain/fault"
	"bursar/domain/phrase"
)

// Correction puts right a piece that was entered wrongly. The piece is removed and,
// unless that is all, another takes its place.
type Correction struct {
	Piece  PieceID
	Reason string
	Remove bool
	Holder HolderID
	Side   Side
	Face   Face
}

// harmless are the events that leave no mark outside our own books, or only brought the piece in.
var harmless = []Event{OnImport, OnIssue, OnArrival, OnCorrection, OnFlag, OnMature, OnSend, OnRestore}

// CheckUnused refuses a piece, with this history, that a business has locked, cut or changed.
func (p Piece) CheckUnused(history []Change) error {
	used := slices.ContainsFunc(history, func(c Change) bool { return !slices.Contains(harmless, c.Event) })
	switch {
	case used || p.Stock != InStock:
		return fault.Conflict("bill_used", "It has been used or removed, so it cannot be corrected.").At(p.Name())
	case len(p.Locks) > 0:
		return errLocked.At(p.Name())
	}
	return nil
}

// Replacement returns the piece that takes the wrong one's place. It has no bill until its face is stored.
func (c Correction) Replacement(wrong Piece) (Piece, error) {
	face := c.Face
	var err error
	if face.Number, err = ParseNumber(string(face.Number)); err != nil {
		return Piece{}, fault.On("number", err)
	}
	face.Type, face.Splittable, face.NoTransfer = face.Number.Type(), wrong.Face.Splittable, wrong.Face.NoTransfer
	if face == wrong.Face && c.Holder == wrong.Holder && c.Side == wrong.Side {
		return Piece{}, fault.Invalid("nothing_changed", "This is what the books already say.")
	}
	if c.Side != wrong.Side && (wrong.Side == Security || c.Side != Receivable && c.Side != Payable) {
		return Piece{}, fault.Invalid("invalid_choice", "This is not one of the choices.").On("side")
	}
	right := Registered{Risk: wrong.Risk, Face: face}.Piece(c.Holder, c.Side, wrong.Range, wrong.State)
	if right.Status == Matured && face.MaturesOn > wrong.Face.MaturesOn && right.Circulation != InCollection {
		right.Status = Received // it matures again on the right day
	}
	right.RefusedOn = wrong.RefusedOn
	return right, face.Check()
}

// Facts lists whose the piece is, and its face.
func (p Piece) Facts(holder Holder) []phrase.Fact {
	return append([]phrase.Fact{phrase.Is("Holder", holder.Name), phrase.Is("Side of the books", p.Side), phrase.Is("Risk flag", p.Risk)}, p.Face.Facts()...)
}

// Changes lists, with old and new values, where the right piece differs from the wrong one.
func (holders Holders) Changes(wrong, right Piece) (changes []phrase.Message) {
	list := func(label phrase.Text, old, now phrase.Message) {
		if old.String() != now.String() {
			changes = append(changes, phrase.Say("{0} changes from {1} to {2}.", label, old, now))
		}
	}
	was, is := wrong.Face, right.Face
	list("Holder", phrase.Literal(holders.ByID(wrong.Holder).Name), phrase.Literal(holders.ByID(right.Holder).Name))
	list("Side of the books", phrase.Say(wrong.Side.Label()), phrase.Say(right.Side.Label()))
	list("Bill number", phrase.Literal(string(was.Number)), phrase.Literal(string(is.Number)))
	list("Drawer", phrase.Literal(was.Drawer), phrase.Literal(is.Drawer))
	list("Payee", phrase.Literal(was.Payee), phrase.Literal(is.Payee))
	list("Acceptor", phrase.Literal(was.Acceptor), phrase.Literal(is.Acceptor))
	list("Issued on", phrase.Literal(was.IssuedOn.String()), phrase.Literal(is.IssuedOn.String()))
	list("Matures on", phrase.Literal(was.MaturesOn.String()), phrase.Literal(is.MaturesOn.String()))
	return changes
}
