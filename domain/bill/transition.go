package bill

import (
	"cmp"
	"slices"

	"bursar/domain/fault"
	"bursar/domain/format/charset"
	"bursar/domain/phrase"
)

// Event is something that happens to a piece.
type Event string

// The events that bring a piece into stock.
const (
	OnImport     Event = "imported"
	OnIssue      Event = "issued"
	OnArrival    Event = "arrived"
	OnBirth      Event = "cut"
	OnCorrection Event = "corrected"
)

// The events of the transition table.
const (
	OnSend              Event = "sent"
	OnPursue            Event = "pursued"
	OnRestore           Event = "restored"
	OnAccept            Event = "accepted"
	OnDeliver           Event = "delivered"
	OnDeliverRestricted Event = "delivered_restricted"
	OnVoid              Event = "voided"
	OnTransfer          Event = "transferred"
	OnPledge            Event = "pledged"
	OnRelease           Event = "released"
	OnHandBack          Event = "handed_back"
	OnGuarantee         Event = "guaranteed"
	OnPay               Event = "paid"
	OnDishonour         Event = "dishonoured"
	OnMature            Event = "matured"
	OnSplit             Event = "split"
	OnFlag              Event = "flagged"
	OnRemove            Event = "removed"
)

// move is a row of the transition table. An empty list allows any value, and an
// empty part of to leaves that part as it is.
type move struct {
	label        phrase.Text
	statuses     []Status
	circulations []Circulation
	to           State
}

// resumed, as the circulation to move to, stands for State.Resume.
const resumed Circulation = "resume"

var (
	drawn    = []Status{Issued, Accepted}
	current  = []Status{Received, Matured}
	live     = slices.Concat(drawn, current)
	atRest   = []Circulation{AwaitingReceipt, Negotiable, NotTransferable, Pledged, InCollection}
	underway = []Circulation{Locked, InRecourse}
)

var transitions = map[Event]move{
	OnSend:              {"Sent, awaiting the other side", live, atRest, State{Circulation: Locked}},
	OnPursue:            {"Recourse begun", current, []Circulation{InCollection}, State{Circulation: InRecourse}},
	OnRestore:           {"Back in stock as before", live, underway, State{Circulation: resumed}},
	OnAccept:            {"Accepted for payment", []Status{Issued}, underway, State{Status: Accepted, Circulation: AwaitingReceipt}},
	OnDeliver:           {"Received by payee", []Status{Accepted}, underway, State{Status: Received, Circulation: Negotiable}},
	OnDeliverRestricted: {"Received by payee", []Status{Accepted}, underway, State{Status: Received, Circulation: NotTransferable}},
	OnVoid:              {"Voided by its drawer", drawn, underway, State{Status: Terminated, Circulation: Ended, Stock: Out}},
	OnTransfer:          {"Passed to a new holder", current, underway, State{Circulation: resumed, Stock: Out}},
	OnPledge:            {"Pledged", current, underway, State{Circulation: Pledged}},
	OnRelease:           {"Pledge released", current, underway, State{Circulation: Negotiable}},
	OnHandBack:          {"Pledge released", current, underway, State{Circulation: Negotiable, Stock: Out}},
	OnGuarantee:         {"Guaranteed", live, underway, State{Circulation: resumed}},
	// An acceptor is not told of delivery, so its piece is paid from Accepted.
	OnPay:       {"Paid off", []Status{Accepted, Received, Matured}, nil, State{Status: Settled, Circulation: Ended, Stock: Out}},
	OnDishonour: {"Payment refused", current, nil, State{Status: Matured, Circulation: InCollection}},
	OnMature:    {"Matured", []Status{Received}, nil, State{Status: Matured}},
	OnSplit:     {"Split in two", live, atRest, State{Stock: SplitOut}},
	OnFlag:      {"Risk flag changed", live, nil, State{}},
	OnRemove:    {"Removed as a mistake", live, atRest, State{Stock: Removed}},
}

// Label names the event for people.
func (e Event) Label() phrase.Text {
	arrivals := map[Event]phrase.Text{
		OnImport: "Imported from a portal’s export", OnIssue: "Drawn", OnArrival: "Signed for", OnBirth: "Cut from its parent",
		OnCorrection: "Entered as a correction",
	}
	return cmp.Or(arrivals[e], transitions[e].label)
}

// After returns the state that follows the event, or refuses a move that the
// table does not have.
func (s State) After(event Event) (State, error) {
	move, known := transitions[event]
	if !known || s.Stock != InStock || !allows(move.statuses, s.Status) || !allows(move.circulations, s.Circulation) {
		return s, fault.Conflict("bill_state", "“{0}” cannot happen to a piece in this state: {1}, {2}, {3}.", event, s.Status, s.Circulation, s.Stock)
	}
	next := s
	next.Status, next.Stock = cmp.Or(move.to.Status, s.Status), cmp.Or(move.to.Stock, s.Stock)
	switch to := move.to.Circulation; {
	case to == resumed:
		next.Circulation, next.Resume = s.Resume, ""
	case slices.Contains(underway, to):
		next.Circulation, next.Resume = to, s.Circulation
	case to != "":
		next.Circulation, next.Resume = to, ""
	}
	return next, nil
}

// Flagged returns the state with a risk flag set, or cleared by NoRisk.
func (s State) Flagged(risk Risk) (State, error) {
	if risk.Label() == "" {
		return s, fault.Invalid("invalid_risk", "“{0}” is not a risk flag.", charset.Excerpt(string(risk))).On("risk")
	}
	next, err := s.After(OnFlag)
	if err != nil {
		return s, err
	}
	next.Risk = risk
	return next, nil
}

// Fresh is the state of a piece as it enters stock.
func Fresh(status Status, circulation Circulation) State {
	return State{Status: status, Circulation: circulation, Risk: NoRisk, Stock: InStock}
}

func allows[T comparable](allowed []T, value T) bool {
	return len(allowed) == 0 || slices.Contains(allowed, value)
}

// CheckImport refuses a state in which a piece cannot be brought into stock: one
// that has ended, or is in a trade whose answer would never reach us.
func (s State) CheckImport(side Side) error {
	undelivered := slices.Contains(drawn, s.Status)
	switch {
	case slices.Contains(underway, s.Circulation) || s.Circulation == AwaitingRedemption:
		return fault.Invalid("invalid_bill", "It is in the middle of a trade ({0}). Import it once that has ended.", s.Circulation)
	case !slices.Contains(live, s.Status) || s.Circulation == Ended ||
		undelivered != (s.Circulation == AwaitingReceipt) || undelivered && side != Payable:
		return fault.Invalid("invalid_bill", "A bill in this state cannot be in stock: {0}, {1}, {2}.", side, s.Status, s.Circulation)
	}
	return nil
}
