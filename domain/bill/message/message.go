// Package message is the gateway's protocol: what Bursar and the exchange, or a
// site's adapter for it, say to each other. docs/reference/bills.md describes it.
package message

import (
	"bytes"
	"encoding/json"
	"time"

	"bursar/domain/bill"
	"bursar/domain/fault"
	"bursar/domain/money"
	"bursar/domain/phrase"
)

// Type says what a message is.
type Type string

// What Bursar sends.
const (
	Application Type = "application"
	Reply       Type = "reply"
	Withdrawal  Type = "withdrawal"
	Query       Type = "query"
)

// What the exchange sends. The first five are named as a trade's states are.
const (
	Confirmed      = Type(bill.Confirmed)
	Refused        = Type(bill.Refused)
	Signed         = Type(bill.Signed)
	Rejected       = Type(bill.Rejected)
	Withdrawn      = Type(bill.Withdrawn)
	Unknown   Type = "unknown" // it has never heard of the trade
	Request   Type = "request"
	Revoked   Type = "revoked" // a request wants no answer any more
	Paid      Type = "paid"    // by its own presentation at maturity
	Unpaid    Type = "unpaid"
	Flag      Type = "risk"
)

// Label names the type for people.
func (t Type) Label() phrase.Text {
	switch t {
	case Confirmed:
		return "Confirmed by the exchange"
	case Refused, Signed, Rejected, Withdrawn:
		return bill.TradeState(t).Label()
	}
	if label, known := labels[t]; known {
		return label
	}
	return "Unknown message"
}

var labels = map[Type]phrase.Text{
	Application: "Our application", Reply: "Our answer", Withdrawal: "Our withdrawal", Query: "Status query",
	Unknown: "Trade unknown to the exchange", Request: "Request to sign", Revoked: "Withdrawn by the applicant",
	Paid: "Paid at maturity", Unpaid: "Unpaid at maturity", Flag: "Risk flag changed",
}

// Message is one message, either way. Each type uses only some of the fields.
type Message struct {
	ID   string `json:"id"`
	Type Type   `json:"type"`
	// Trade is the trade that it is about, named by the side that began it.
	Trade string `json:"trade,omitempty"`
	// Request is the other side's trade that a reply answers.
	Request string `json:"request,omitempty"`
	Sign    bool   `json:"sign,omitempty"`

	Kind bill.Kind  `json:"kind,omitempty"`
	From bill.Party `json:"from,omitzero"`
	To   bill.Party `json:"to,omitzero"`
	// InHouse tells the exchange that the reply will come from this member too.
	InHouse bool `json:"in_house,omitempty"`

	Bill     bill.Face          `json:"bill,omitzero"`
	Range    bill.Range         `json:"range,omitzero"`
	Amount   money.Amount       `json:"amount,omitempty"`
	Terms    bill.Terms         `json:"terms,omitzero"`
	Interest money.Amount       `json:"interest,omitempty"`
	Back     []bill.Endorsement `json:"back,omitempty"`

	// Number is the bill that a notice is about, or that an issue was given.
	Number bill.Number `json:"number,omitempty"`
	Risk   bill.Risk   `json:"risk,omitempty"`
	Reason string      `json:"reason,omitempty"`
	// At is when a risk flag changed, so that a late message cannot undo a newer one.
	At time.Time `json:"at,omitzero"`
}

// MaxBytes is the size of the largest message.
const MaxBytes = 256 << 10

const maxIDLength = 120

// Envelope is what can be told of any message, even one that cannot be read.
type Envelope struct {
	ID    string `json:"id"`
	Type  Type   `json:"type"`
	Trade string `json:"trade"`
}

// Open returns the envelope, less any part that is not short, plain text.
func Open(body []byte) Envelope {
	var envelope Envelope
	_ = json.Unmarshal(body, &envelope) // Decode says what is wrong
	for _, part := range []*string{&envelope.ID, (*string)(&envelope.Type), &envelope.Trade} {
		if fault.CheckText("", *part, maxIDLength) != nil {
			*part = ""
		}
	}
	return envelope
}

// Decode reads a message from the exchange.
func Decode(body []byte) (Message, error) {
	var m Message
	if len(body) > MaxBytes {
		return m, fault.TooLarge("unreadable_message", "The message is over {0} bytes long.", MaxBytes)
	}
	// JSON can spell NUL, which the database cannot hold in any field.
	if bytes.Contains(bytes.ReplaceAll(body, []byte(`\\`), nil), []byte(`\u0000`)) {
		return m, fault.Invalid("unreadable_message", "This holds characters that are not text.")
	}
	if err := json.Unmarshal(body, &m); err != nil {
		if refusal, ok := fault.As(err); ok {
			return m, refusal
		}
		return m, fault.Invalid("unreadable_message", "The message cannot be read: {0}", err)
	}
	if Open(body).ID == "" {
		return m, fault.Invalid("unreadable_message", "The message has no id.")
	}
	return m, fault.CheckText("reason", m.Reason, bill.MaxWords)
}

// AsRequest returns the request that the message makes of the holder.
func (m Message) AsRequest(holder bill.HolderID) (bill.Request, error) {
	request := bill.Request{
		Ref: m.Trade, Holder: holder, Kind: m.Kind, From: m.From, Face: m.Bill,
		Terms: m.Terms, Interest: m.Interest, Back: m.Back, State: bill.Waiting,
	}
	var err error
	if request.Face.Number, err = bill.ParseNumber(string(m.Bill.Number)); err != nil {
		return request, fault.On("number", err)
	}
	request.Face.Type, request.Face.Splittable = request.Face.Number.Type(), !m.Range.IsZero()
	if request.Range, err = m.Range.Units(m.Amount); err != nil {
		return request, fault.On("range", err)
	}
	return request, request.Check()
}

// PortalOutcomes are what a portal can say of the business's trades.
func PortalOutcomes(b bill.Business) []Type {
	switch {
	case b.OneSided():
		return []Type{Confirmed, Refused}
	case b.Withdrawing:
		return []Type{Withdrawn, Signed, Rejected, Refused}
	}
	return []Type{Confirmed, Signed, Rejected, Refused}
}
