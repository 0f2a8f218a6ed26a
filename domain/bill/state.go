package bill

import (
	"slices"

	"bursar/domain/phrase"
)

// State is where a piece stands. Only State.After changes it.
type State struct {
	Status      Status      `json:"status"`
	Circulation Circulation `json:"circulation"`
	Risk        Risk        `json:"risk"`
	Stock       Stock       `json:"stock"`
	// Resume is the circulation to go back to if the open trade comes to nothing.
	Resume Circulation `json:"resume,omitempty"`
}

// Status is the exchange's code for a bill's stage of life.
type Status string

// The statuses.
const (
	Issued     Status = "CS01"
	Accepted   Status = "CS02"
	Received   Status = "CS03"
	Matured    Status = "CS04"
	Terminated Status = "CS05"
	Settled    Status = "CS06"
)

// Statuses lists every status.
var Statuses = []Status{Issued, Accepted, Received, Matured, Terminated, Settled}

// Label names the status for people.
func (s Status) Label() phrase.Text {
	return map[Status]phrase.Text{
		Issued: "Drawn", Accepted: "Accepted for payment", Received: "Received by payee",
		Matured: "Matured", Terminated: "Terminated", Settled: "Paid off",
	}[s]
}

// Circulation is the exchange's code for whether a piece can move.
type Circulation string

// The circulation marks.
const (
	AwaitingReceipt    Circulation = "TF0101"
	Negotiable         Circulation = "TF0301"
	Locked             Circulation = "TF0302"
	NotTransferable    Circulation = "TF0303"
	Pledged            Circulation = "TF0304"
	AwaitingRedemption Circulation = "TF0305"
	InCollection       Circulation = "TF0401"
	InRecourse         Circulation = "TF0402"
	Ended              Circulation = "TF0501"
)

// Circulations lists every circulation mark.
var Circulations = []Circulation{
	AwaitingReceipt, Negotiable, Locked, NotTransferable, Pledged, AwaitingRedemption, InCollection, InRecourse, Ended,
}

// Label names the mark for people.
func (c Circulation) Label() phrase.Text {
	return map[Circulation]phrase.Text{
		AwaitingReceipt: "Not yet delivered", Negotiable: "Negotiable", Locked: "Locked at the exchange",
		NotTransferable: "Not transferable", Pledged: "Pledged", AwaitingRedemption: "Awaiting redemption",
		InCollection: "In collection", InRecourse: "In recourse", Ended: "Out of circulation",
	}[c]
}

// Risk is the exchange's code for a legal bar on a bill.
type Risk string

// The risks.
const (
	NoRisk       Risk = "RS00"
	ReportedLost Risk = "RS01"
	PublicNotice Risk = "RS02"
	CourtFreeze  Risk = "RS03"
	Disputed     Risk = "RS05"
	Annulled     Risk = "RS06"
)

// Risks lists every risk, none first.
var Risks = []Risk{NoRisk, ReportedLost, PublicNotice, CourtFreeze, Disputed, Annulled}

// Label names the risk for people.
func (r Risk) Label() phrase.Text {
	return map[Risk]phrase.Text{
		NoRisk: "No risk flag", ReportedLost: "Reported lost", PublicNotice: "Under public notice",
		CourtFreeze: "Frozen by a court", Disputed: "In dispute", Annulled: "Annulled by judgment",
	}[r]
}

// byGravity orders the risks, lightest first.
var byGravity = []Risk{NoRisk, ReportedLost, Disputed, PublicNotice, CourtFreeze, Annulled}

// Outweighs reports whether the risk is graver than the other.
func (r Risk) Outweighs(other Risk) bool {
	return slices.Index(byGravity, r) > slices.Index(byGravity, other)
}

// Stock is our own state of a piece, which the exchange does not know.
type Stock string

// The stock states. A piece that has left stock never returns: what comes back
// is a new piece.
const (
	InStock  Stock = "in"
	Out      Stock = "out"
	SplitOut Stock = "split"
	Removed  Stock = "removed" // it was entered by mistake
)

// Stocks lists every stock state.
var Stocks = []Stock{InStock, Out, SplitOut, Removed}

// Label names the stock state for people.
func (s Stock) Label() phrase.Text {
	return map[Stock]phrase.Text{InStock: "In stock", Out: "Out of stock", SplitOut: "Split in two", Removed: "Removed as a mistake"}[s]
}

// Side says what a piece is to its holder.
type Side string

// The sides.
const (
	Receivable Side = "receivable"
	Payable    Side = "payable"
	Security   Side = "security" // pledged to the holder by its owner
)

// Sides lists every side.
var Sides = []Side{Receivable, Payable, Security}

// Label names the side for people.
func (s Side) Label() phrase.Text {
	return map[Side]phrase.Text{Receivable: "Bills receivable", Payable: "Bills payable", Security: "Held as security"}[s]
}
