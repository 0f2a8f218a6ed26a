package bill

import (
	"bytes"
	"encoding/json"
	"time"

	"bursar/domain/fault"
	"bursar/domain/money"
	"bursar/domain/phrase"
)

// MessageType says what a message is.
type MessageType string

// What Bursar sends.
const (
	TypeApplication MessageType = "application"
	TypeReply       MessageType = "reply"
	TypeWithdrawal  MessageType = "withdrawal"
	TypeQuery       MessageType = "query"
)

// What the exchange sends. The first five are named as a trade's states are.
const (
	TypeConfirmed             = MessageType(Confirmed)
	TypeRefused               = MessageType(Refused)
	TypeSigned                = MessageType(Signed)
	TypeRejected              = MessageType(Rejected)
	TypeWithdrawn             = MessageType(Withdrawn)
	TypeUnknown   MessageType = "unknown" // it has never heard of the trade
	TypeRequest   MessageType = "request"
	TypeRevoked   MessageType = "revoked" // a request wants no answer any more
	TypePaid      MessageType = "paid"    // by its own presentation at maturity
	TypeUnpaid    MessageType = "unpaid"
	TypeFlag      MessageType = "risk"
)

// Label names the type for people.
func (t MessageType) Label() phrase.Text {
	switch t {
	case TypeConfirmed:
		return "Confirmed by the exchange"
	case TypeRefused, TypeSigned, TypeRejected, TypeWithdrawn:
		return TradeState(t).Label()
	}
	if label, known := messageLabels[t]; known {
		return label
	}
	return "Unknown message"
}

var messageLabels = map[MessageType]phrase.Text{
	TypeApplication: "Our application", TypeReply: "Our answer", TypeWithdrawal: "Our withdrawal", TypeQuery: "Status query",
	TypeUnknown: "Trade unknown to the exchange", TypeRequest: "Request to sign", TypeRevoked: "Withdrawn by the applicant",
	TypePaid: "Paid at maturity", TypeUnpaid: "Unpaid at maturity", TypeFlag: "Risk flag changed",
}

// Message is one message, either way. Each type uses only some of the fields.
type Message struct {
	ID   string      `json:"id"`
	Type MessageType `json:"type"`
	// Trade is the trade that it is about, named by the side that began it.
	Trade string `json:"trade,omitempty"`
	// Request is the other side's trade that a reply answers.
	Request string `json:"request,omitempty"`
	Sign    bool   `json:"sign,omitempty"`

	Kind Kind  `json:"kind,omitempty"`
	From Party `json:"from,omitzero"`
	To   Party `json:"to,omitzero"`
	// InHouse tells the exchange that the reply will come from this member too.
	InHouse bool `json:"in_house,omitempty"`

	Bill     Face          `json:"bill,omitzero"`
	Range    Range         `json:"range,omitzero"`
	Amount   money.Amount  `json:"amount,omitempty"`
	Terms    Terms         `json:"terms,omitzero"`
	Interest money.Amount  `json:"interest,omitempty"`
	Back     []Endorsement `json:"back,omitempty"`

	// Number is the bill that a notice is about, or that an issue was given.
	Number Number `json:"number,omitempty"`
	Risk   Risk   `json:"risk,omitempty"`
	Reason string `json:"reason,omitempty"`
	// At is when a risk flag changed, so that a late message cannot undo a newer one.
	At time.Time `json:"at,omitzero"`
}

// MaxMessageBytes is the size of the largest message.
const MaxMessageBytes = 256 << 10

const maxIDLength = 120

// Envelope is what can be told of any message, even one that cannot be read.
type Envelope struct {
	ID    string      `json:"id"`
	Type  MessageType `json:"type"`
	Trade string      `json:"trade"`
}

// ReadEnvelope returns the envelope, less any part that is not short, plain text.
func ReadEnvelope(body []byte) Envelope {
	var envelope Envelope
	_ = json.Unmarshal(body, &envelope) // Decode says what is wrong
	for _, part := range []*string{&envelope.ID, (*string)(&envelope.Type), &envelope.Trade} {
		if fault.CheckText("", *part, maxIDLength) != nil {
			*part = ""
		}
	}
	return envelope
}

// DecodeMessage reads a message from the exchange.
func DecodeMessage(body []byte) (Message, error) {
	var m Message
	if len(body) > MaxMessageBytes {
		return m, fault.TooLarge("unreadable_message", "The message is over {0} bytes long.", MaxMessageBytes)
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
	if ReadEnvelope(body).ID == "" {
		return m, fault.Invalid("unreadable_message", "The message has no id.")
	}
	return m, fault.CheckText("reason", m.Reason, MaxTextLength)
}

// AsRequest returns the request that the message makes of the holder.
func (m Message) AsRequest(holder HolderID) (Request, error) {
	request := Request{
		Ref: m.Trade, Holder: holder, Kind: m.Kind, From: m.From, Face: m.Bill,
		Terms: m.Terms, Interest: m.Interest, Back: m.Back, State: Waiting,
	}
	var err error
	if request.Face.Number, err = ParseNumber(string(m.Bill.Number)); err != nil {
		return request, fault.On("number", err)
	}
	request.Face.Type, request.Face.Splittable = request.Face.Number.Type(), !m.Range.IsZero()
	if request.Range, err = m.Range.Units(m.Amount); err != nil {
		return request, fault.On("range", err)
	}
	return request, request.Check()
}
