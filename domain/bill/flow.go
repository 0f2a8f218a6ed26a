package bill

import (
	"slices"

	"bursar/domain/calendar"
	"bursar/domain/fault"
	"bursar/domain/format/charset"
	"bursar/domain/money"
	"bursar/domain/phrase"
)

// Kind is a kind of business.
type Kind string

// The kinds.
const (
	Issue     Kind = "issue"
	Accept    Kind = "accept"
	Deliver   Kind = "deliver"
	Void      Kind = "void"
	Endorse   Kind = "endorse"
	Discount  Kind = "discount"
	Pledge    Kind = "pledge"
	Release   Kind = "release"
	Guarantee Kind = "guarantee"
	Present   Kind = "present"
	Recourse  Kind = "recourse"
)

// Flow is all that sets one kind of business apart. Every kind is applied for,
// locked, reviewed, sent, confirmed and answered by the same code.
type Flow struct {
	Kind  Kind
	Label phrase.Text
	About phrase.Text
	// Other is what the other side is called. A kind with none is done once the
	// exchange confirms it.
	Other phrase.Text

	// The pieces that it may use.
	Sides        []Side
	Statuses     []Status
	Circulations []Circulation
	Unmatured    bool // only before the day of maturity
	Partial      bool // may take part of a piece

	Signed Event // what a signature does to the applicant's piece
	OnBack bool  // a signature is written on the bill's back
	Paid   bool  // whoever signs pays the applicant

	// Answer is what signing does in the books of the side that was asked.
	Answer Effect
}

// Effect is what signing a request does: it brings a new piece, or moves one
// that is in stock, or neither.
type Effect struct {
	Gains Side
	As    State

	Moves Side
	By    Event
}

var (
	receivable = []Side{Receivable}
	payable    = []Side{Payable}
	negotiable = []Circulation{Negotiable}
	unreceived = []Circulation{AwaitingReceipt}
	newHolder  = Effect{Gains: Receivable, As: Fresh(Received, Negotiable)}
)

// Flows describes every kind of business.
var Flows = []Flow{
	{
		Kind: Endorse, Label: "Endorsement", About: "Pay someone with bills, or parts of them.", Other: "Endorsee",
		Sides: receivable, Statuses: []Status{Received}, Circulations: negotiable, Unmatured: true, Partial: true,
		Signed: OnTransfer, OnBack: true, Answer: newHolder,
	},
	{
		Kind: Discount, Label: "Discount", About: "Sell bills to a bank before they mature, less interest.", Other: "Discounting bank",
		Sides: receivable, Statuses: []Status{Received}, Circulations: negotiable, Unmatured: true, Partial: true,
		Signed: OnTransfer, OnBack: true, Paid: true, Answer: newHolder,
	},
	{
		Kind: Pledge, Label: "Pledge", About: "Give bills as security. They stay in stock.", Other: "Pledgee",
		Sides: receivable, Statuses: []Status{Received}, Circulations: negotiable, Unmatured: true, Partial: true,
		Signed: OnPledge, OnBack: true, Answer: Effect{Gains: Security, As: Fresh(Received, Pledged)},
	},
	{
		Kind: Release, Label: "Release of pledge", About: "Make pledged bills negotiable again.", Other: "Pledgee",
		Sides: receivable, Statuses: current, Circulations: []Circulation{Pledged},
		Signed: OnRelease, OnBack: true, Answer: Effect{Moves: Security, By: OnHandBack},
	},
	{
		Kind: Guarantee, Label: "Guarantee", About: "Ask a third party to stand behind a bill.", Other: "Guarantor",
		Sides: []Side{Receivable, Payable}, Statuses: live, Circulations: atRest,
		Signed: OnGuarantee, OnBack: true,
	},
	{
		Kind: Present, Label: "Presentation for payment", About: "Ask the acceptor to pay.", Other: "Acceptor",
		Sides: receivable, Statuses: current, Circulations: []Circulation{Negotiable, NotTransferable, InCollection},
		Signed: OnPay, Paid: true, Answer: Effect{Moves: Payable, By: OnPay},
	},
	{
		Kind: Recourse, Label: "Recourse", About: "Claim a refused bill from its drawer, its acceptor or an earlier holder.", Other: "Party claimed from",
		Sides: receivable, Statuses: []Status{Matured}, Circulations: []Circulation{InCollection},
		Signed: OnPay, OnBack: true, Paid: true, Answer: Effect{Gains: Receivable, As: Fresh(Matured, InCollection)},
	},
	{Kind: Issue, Label: "Issue of a bill", About: "Draw a new bill. The exchange gives it its number."},
	{
		Kind: Accept, Label: "Acceptance", About: "Ask the acceptor to promise payment of a bill that we drew.", Other: "Acceptor",
		Sides: payable, Statuses: []Status{Issued}, Circulations: unreceived, Unmatured: true,
		Signed: OnAccept, Answer: Effect{Gains: Payable, As: Fresh(Accepted, AwaitingReceipt)},
	},
	{
		Kind: Deliver, Label: "Delivery to payee", About: "Hand an accepted bill to its payee.", Other: "Payee",
		Sides: payable, Statuses: []Status{Accepted}, Circulations: unreceived, Unmatured: true,
		Signed: OnDeliver, Answer: newHolder,
	},
	{
		Kind: Void, Label: "Voiding", About: "Cancel a bill that we drew and have not delivered.",
		Sides: payable, Statuses: drawn, Circulations: unreceived, Signed: OnVoid,
	},
}

// ParseKind refuses a name that is no kind of business.
func ParseKind(name string) (Kind, error) {
	if Kind(name).Label() == "" {
		return "", fault.Invalid("invalid_kind", "“{0}” is not a kind of bill business.", charset.Excerpt(name)).On("kind")
	}
	return Kind(name), nil
}

// Flow returns the kind's description, which is empty for an unknown kind.
func (k Kind) Flow() Flow {
	if i := slices.IndexFunc(Flows, func(f Flow) bool { return f.Kind == k }); i >= 0 {
		return Flows[i]
	}
	return Flow{}
}

// Label names the kind for people.
func (k Kind) Label() phrase.Text { return k.Flow().Label }

// Permits refuses a piece that this kind of business may not use today.
func (f Flow) Permits(p Piece, today calendar.Day) error {
	var refusal *fault.Error
	switch {
	case p.Stock != InStock:
		refusal = errLeftStock
	case p.Risk != NoRisk:
		refusal = errAtRisk(p.Risk)
	case f.Unmatured && p.Face.MaturesOn <= today:
		refusal = errMatured(p.Face)
	case !slices.Contains(f.Sides, p.Side) || !slices.Contains(f.Statuses, p.Status) || !slices.Contains(f.Circulations, p.Circulation):
		refusal = fault.Invalid("bill_not_usable", "{0} is not open to it, as it stands: {1}, {2}, {3}.", f.Label, p.Side, p.Status, p.Circulation)
	default:
		return nil
	}
	return refusal.At(p.Name())
}

// Allows is Permits for an amount of the piece, which must also be there to lock.
func (f Flow) Allows(p Piece, amount money.Amount, today calendar.Day) error {
	if err := f.Permits(p, today); err != nil {
		return err
	}
	if !f.Partial && amount != p.Amount() {
		return fault.Invalid("whole_piece_only", "{0} takes the whole piece, {1}.", f.Label, p.Amount()).At(p.Name())
	}
	_, err := p.add(Lock{Amount: amount})
	return err
}

func errAtRisk(risk Risk) *fault.Error {
	return fault.Invalid("bill_at_risk", "It has a risk flag ({0}), which stops new business.", risk)
}

func errMatured(face Face) *fault.Error {
	return fault.Invalid("bill_matured", "It matured on {0}.", face.MaturesOn)
}

// Waiting is what the exchange's confirmation does to the piece that a trade carries.
func (b Business) Waiting() Event {
	if b.Kind == Recourse && !b.IsAnswer() {
		return OnPursue
	}
	return OnSend
}

// Ending is what a trade's last state does to the applicant's piece.
func (f Flow) Ending(end TradeState, face Face, today calendar.Day) Event {
	switch {
	case end == Signed && f.Signed == OnDeliver && face.NoTransfer:
		return OnDeliverRestricted
	case end == Signed:
		return f.Signed
	case end == Rejected && f.Kind == Present && today >= face.MaturesOn:
		// An acceptor may decline to pay early, and that is no dishonour.
		return OnDishonour
	}
	return OnRestore
}
