package bill

import (
	"time"

	"bursar/domain/fault"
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

// MessageState is what has become of a stored message.
type MessageState string

// The states of an outgoing message.
const (
	MessageQueued    MessageState = "queued"
	MessageDelivered MessageState = "delivered"
	MessageForPortal MessageState = "portal" // never sent: staff enter it at the portal
)

// The states of an incoming message.
const (
	MessageHandled   MessageState = "handled"
	MessageParked    MessageState = "parked"
	MessageDismissed MessageState = "dismissed"
)

// Label names the state for people.
func (s MessageState) Label() phrase.Text {
	return map[MessageState]phrase.Text{
		MessageQueued: "Waiting to be sent", MessageDelivered: "Sent to the exchange", MessageForPortal: "For entry at the portal",
		MessageHandled: "Received and handled", MessageParked: "Parked", MessageDismissed: "Set aside by staff",
	}[s]
}

// StoredMessage is a message as the gateway keeps it.
type StoredMessage struct {
	No     int64
	At     time.Time
	Type   MessageType
	Trade  string
	State  MessageState
	Tries  int
	Reason phrase.Message // why it is parked
	Body   []byte
}

const (
	firstRetry = 2 * time.Second
	maxRetries = 30 // about two hours in all; after that a person decides
)

// RetryAfter says whether an incoming message that was refused is tried again, and how soon. One that
// is invalid stays so. Any other may only be early, having overtaken the message that it depends on.
func (m StoredMessage) RetryAfter(refusal *fault.Error) (wait time.Duration, retry bool) {
	if refusal.Kind == fault.KindInvalid || m.Tries >= maxRetries {
		return 0, false
	}
	return Backoff(firstRetry, m.Tries), true
}
