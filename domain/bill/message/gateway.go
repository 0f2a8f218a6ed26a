package message

import (
	"time"

	"bursar/domain/phrase"
)

// Link is how an institution reaches the exchange. One with no BaseURL is in
// portal mode: staff work at their bank's portal and record what it answered.
type Link struct {
	Member         string
	BaseURL        string
	APIKeyEnv      string // the variable that holds the key, never the key
	RequestTimeout time.Duration
	PollEvery      time.Duration
	QueryAfter     time.Duration // the silence after which a trade is asked about

	PolledAt time.Time
	Failure  string // of the last call, if it failed
}

// DefaultLink is what a link has unless it says otherwise.
func DefaultLink() Link {
	return Link{APIKeyEnv: "EXCHANGE_API_KEY", RequestTimeout: 15 * time.Second, PollEvery: 5 * time.Second, QueryAfter: 10 * time.Minute}
}

// Portal reports whether no exchange is configured.
func (l Link) Portal() bool { return l.BaseURL == "" }

const maxDoublings = 7

// Backoff doubles the first wait for each earlier try, up to 128 times it.
func Backoff(first time.Duration, tries int) time.Duration { return first << min(tries, maxDoublings) }

// State is what has become of a stored message.
type State string

// The states of an outgoing message.
const (
	Queued    State = "queued"
	Delivered State = "delivered"
	ForPortal State = "portal" // never sent: staff enter it at the portal
)

// The states of an incoming message.
const (
	Handled   State = "handled"
	Parked    State = "parked"
	Dismissed State = "dismissed"
)

// Label names the state for people.
func (s State) Label() phrase.Text {
	return map[State]phrase.Text{
		Queued: "Waiting to be sent", Delivered: "Sent to the exchange", ForPortal: "For entry at the portal",
		Handled: "Received and handled", Parked: "Parked", Dismissed: "Set aside by staff",
	}[s]
}

// Record is a message as the gateway keeps it.
type Record struct {
	No     int64
	At     time.Time
	Type   Type
	Trade  string
	State  State
	Tries  int
	Reason phrase.Message // why it is parked
	Body   []byte
}
