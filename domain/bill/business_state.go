package bill

import "bursar/domain/phrase"

// BusinessState is how far a business has got.
type BusinessState string

// The states of a business.
const (
	AwaitingReview BusinessState = "awaiting_review"
	Declined       BusinessState = "declined"
	Cancelled      BusinessState = "cancelled"
	Underway       BusinessState = "underway"
	Done           BusinessState = "done"
	PartlyDone     BusinessState = "partly_done"
	Undone         BusinessState = "not_done"
)

// BusinessStates lists every state of a business.
var BusinessStates = []BusinessState{AwaitingReview, Underway, Done, PartlyDone, Undone, Declined, Cancelled}

// Label names the state for people.
func (s BusinessState) Label() phrase.Text {
	return map[BusinessState]phrase.Text{
		AwaitingReview: "Locked, awaiting review", Declined: "Declined in review", Cancelled: "Cancelled before review",
		Underway: "With the exchange", Done: "Carried out", PartlyDone: "Partly carried out", Undone: "Not carried out",
	}[s]
}

// Progress returns the state of an approved business whose trades stand so.
func (b Business) Progress(trades []TradeState) BusinessState {
	done := 0
	for _, state := range trades {
		switch {
		case state.Open():
			return Underway
		case state == b.Aim():
			done++
		}
	}
	switch done {
	case len(trades):
		return Done
	case 0:
		return Undone
	}
	return PartlyDone
}
