package bill

import (
	"cmp"
	"slices"
	"time"

	"bursar/domain/phrase"
	"bursar/domain/ref"
)

// Cause is why a piece changes: a business, or someone's stated reason.
type Cause struct {
	Business ref.ID
	Reason   string
}

// Change is an entry in a piece's history.
type Change struct {
	Piece PieceID
	At    time.Time
	Actor string
	Event Event
	State
	Cause
}

// Node is a piece with the pieces that were cut from it.
type Node struct {
	Piece
	Children []Node
}

// Tree arranges a family of pieces under the one that has no parent.
func Tree(family []Piece) Node {
	children := map[PieceID][]Piece{}
	for _, piece := range family {
		children[piece.Parent] = append(children[piece.Parent], piece)
	}
	var grow func(Piece) Node
	grow = func(piece Piece) Node {
		node := Node{Piece: piece}
		for _, child := range children[piece.ID] {
			node.Children = append(node.Children, grow(child))
		}
		return node
	}
	return grow(children[0][0])
}

// Use is what a stretch of a range is being used for.
type Use string

// The uses.
const (
	Free    Use = "free"
	Claimed Use = "locked" // by businesses that await review
	Away    Use = "sent"
	Gone    Use = "gone"
)

// Stretch is a run of units with one use.
type Stretch struct {
	Range
	Use Use
}

// Stretches divides the node's range by use, lowest first. A lock that awaits
// review has no range yet, so it is shown at the low end, where it would be sent from.
func (n Node) Stretches() []Stretch {
	var stretches []Stretch
	for _, child := range n.Children {
		stretches = append(stretches, child.Stretches()...)
	}
	if n.Stock == SplitOut {
		return stretches
	}
	if n.Stock != InStock {
		return []Stretch{{n.Range, Gone}}
	}
	loose := int64(n.Locked())
	for _, lock := range n.placed() {
		stretches = append(stretches, Stretch{lock.Range, Away})
		loose -= int64(lock.Amount)
	}
	for _, gap := range n.Gaps() {
		claimed := min(loose, int64(gap.Amount()))
		loose -= claimed
		stretches = append(stretches, Stretch{Range{gap.Start, gap.Start + claimed - 1}, Claimed}, Stretch{Range{gap.Start + claimed, gap.End}, Free})
	}
	stretches = slices.DeleteFunc(stretches, func(s Stretch) bool { return s.End < s.Start })
	slices.SortFunc(stretches, func(a, b Stretch) int { return cmp.Compare(a.Start, b.Start) })
	return stretches
}

// Label names the use for people.
func (u Use) Label() phrase.Text {
	return map[Use]phrase.Text{Free: "Not locked", Claimed: "Locked, awaiting review", Away: "Sent out", Gone: "Out of stock"}[u]
}

// Find returns the node of a piece, which is zero if the tree lacks it.
func (n Node) Find(id PieceID) Node {
	if n.ID == id {
		return n
	}
	for _, child := range n.Children {
		if found := child.Find(id); found.ID == id {
			return found
		}
	}
	return Node{}
}
