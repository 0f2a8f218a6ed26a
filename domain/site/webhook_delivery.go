package site

import (
	"encoding/base64"
	"slices"
	"time"

	"bursar/domain/fault"

	"bursar/domain/access"
	"bursar/domain/calendar"
	"bursar/domain/money"
	"bursar/domain/phrase"
	"bursar/domain/ref"
	"bursar/domain/seal"
)

// Endpoint is an address, and what is sent to it.
type Endpoint struct {
	ID          ref.ID
	Institution access.InstitutionID
	URL         string
	Topics      []Topic
	Removed     bool
	// Broken means that it was changed outside Bursar, so nothing is sent to it.
	Broken bool
}

// Content is what the endpoint's seal covers.
func (e Endpoint) Content() seal.Content {
	content := seal.Of("webhook/1").ID(e.ID).Int(int64(e.Institution)).Text(e.URL).Bool(e.Removed)
	for _, topic := range e.Topics {
		content = content.Text(string(topic))
	}
	return content
}

// Secret signs the endpoint's messages. It is derived from the keys, so the database never holds it.
func (e Endpoint) Secret(keys *seal.Keyring) string {
	return "whsec_" + base64.StdEncoding.EncodeToString(keys.Secret("webhook "+e.ID.String()))
}

const maxEndpoints = 10

// CheckNewEndpoint refuses an address that is among an institution's endpoints, or one too many.
func CheckNewEndpoint(all []Endpoint, url string) error {
	if slices.ContainsFunc(all, func(e Endpoint) bool { return e.URL == url }) {
		return fault.Conflict("duplicate_webhook", "Webhooks already go to this address.").On("url")
	}
	if len(all) >= maxEndpoints {
		return fault.TooLarge("too_many_webhooks", "An institution may have {0} webhooks. Remove one first.", maxEndpoints)
	}
	return nil
}

// Event is the body of a message.
type Event struct {
	Type      string    `json:"type"`
	Timestamp time.Time `json:"timestamp"`
	Data      EventData `json:"data"`
}

// EventData names the record that an event is about. A transaction's has no name and no memo.
type EventData struct {
	Institution string       `json:"institution"`
	ID          string       `json:"id"`
	Kind        string       `json:"kind,omitempty"`
	Account     string       `json:"account,omitempty"`
	Holder      string       `json:"holder,omitempty"`
	Amount      money.Amount `json:"amount,omitzero"`
	Day         calendar.Day `json:"day,omitzero"`
	Message     string       `json:"message,omitempty"`
}

// DeliveryState is where a delivery stands.
type DeliveryState string

// The states.
const (
	DeliveryWaiting DeliveryState = "waiting"
	DeliveryDone    DeliveryState = "delivered"
	DeliveryFailed  DeliveryState = "failed"
)

// DeliveryStates lists every state.
var DeliveryStates = []DeliveryState{DeliveryWaiting, DeliveryDone, DeliveryFailed}

// Label names the state for people.
func (s DeliveryState) Label() phrase.Text {
	return map[DeliveryState]phrase.Text{DeliveryWaiting: "To be delivered", DeliveryDone: "Delivered", DeliveryFailed: "Not delivered"}[s]
}

// Delivery is one event on its way to one endpoint.
type Delivery struct {
	No       int64
	ID       ref.ID // the same in every try, so that the receiver can drop a repeat
	Endpoint ref.ID
	URL      string
	Type     string
	Body     string
	Seal     []byte
	MadeAt   time.Time
	State    DeliveryState
	Tries    int
	DueAt    time.Time
	Result   phrase.Message // of the last try
}

// Content is what the delivery's seal covers.
func (d Delivery) Content() seal.Content {
	return seal.Of("delivery/1").ID(d.ID).ID(d.Endpoint).Text(d.Body)
}

const (
	// DeliveryLease is how long a server has to send what it has claimed, before another may: twice the time of a try.
	DeliveryLease = 20 * time.Second
	// DeliveryRetention is how long the log has a delivery that has ended.
	DeliveryRetention = 30 * 24 * time.Hour
)

var retryPauses = []time.Duration{
	5 * time.Second, time.Minute, 5 * time.Minute, 30 * time.Minute, 2 * time.Hour, 5 * time.Hour,
	10 * time.Hour, 14 * time.Hour, 20 * time.Hour, 24 * time.Hour,
}

// After returns the delivery as its latest try leaves it.
func (d Delivery) After(now time.Time, accepted bool, result phrase.Message) Delivery {
	d.Result, d.DueAt = result, now
	switch {
	case accepted:
		d.State = DeliveryDone
	case d.Tries > len(retryPauses):
		d.State = DeliveryFailed
	default:
		d.DueAt = now.Add(retryPauses[max(d.Tries, 1)-1])
	}
	return d
}
