package payout

import (
	"time"

	"bursar/domain/phrase"
)

// Link is the health of a Farm channel.
type Link struct {
	Channel
	Failures        int // calls in a row that went unanswered
	RetryAt         time.Time
	LastFailure     string
	AnsweredAt      time.Time
	CalledBackAt    time.Time
	CallbackRefused bool
	Queued          int // tasks that still need a call
	Devices         []Device
}

// Broken reports whether the breaker is open.
func (l Link) Broken() bool { return l.Failures >= BreakerFailures }

// Device is a phone at Farm, as one bank account uses it.
type Device struct {
	Code        string
	BankAccount string
	Pause       Pause // "" if it works
	PausedAt    time.Time
	Probes      int
	Waiting     int // payouts in transit
	PulledAt    time.Time
	Pulling     bool
	PullTrouble phrase.Message
}

// Outage is a reason why some of the institution's payouts cannot go out.
type Outage struct {
	Channel string
	Device  string // "" for the whole channel
	Pause   Pause  // "" for an open breaker
}

// Say puts the outage in words.
func (o Outage) Say() phrase.Message {
	switch {
	case o.Pause == "":
		return phrase.Say("Channel {0} is not answering. Its payouts wait, and go out when it is back.", o.Channel)
	case o.Pause == WrongCurrency:
		return phrase.Say("Channel {0} is paused. {1}. Once Farm is put right, change the channel’s currency. Otherwise cancel its payouts and use another channel.",
			o.Channel, o.Pause)
	case o.Device == "":
		return phrase.Say("Channel {0} is paused. {1}.", o.Channel, o.Pause)
	default:
		return phrase.Say("Device {0} is paused. {1}.", o.Device, o.Pause)
	}
}
