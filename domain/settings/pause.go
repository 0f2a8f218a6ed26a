package settings

import (
	"slices"
	"time"

	"bursar/domain/fault"
	"bursar/domain/phrase"
)

// Scope is what a pause stops: ReadOnly, AllPayouts, or a ChannelScope.
type Scope string

// The scopes that concern a whole institution.
const (
	ReadOnly   Scope = "read-only"
	AllPayouts Scope = "payouts"
)

const channelPrefix = "channel:"

// ChannelScope is the institution's payouts through one channel.
func ChannelScope(code string) Scope { return Scope(channelPrefix + code) }

// Name names the switch.
func (s Scope) Name() phrase.Message {
	return s.say("Read-only mode", "Stop on all payouts", "Pause of channel {0}")
}

// Effect says what holds while the switch is on.
func (s Scope) Effect() phrase.Message {
	return s.say(
		"Bursar is read-only: nothing can be entered or changed, and no payout is sent.",
		"All payouts are stopped: they can be entered, but none is sent.",
		"Channel {0} is paused: no payout is sent through it.")
}

func (s Scope) say(readOnly, allPayouts, channel phrase.Text) phrase.Message {
	switch s {
	case ReadOnly:
		return phrase.Say(readOnly)
	case AllPayouts:
		return phrase.Say(allPayouts)
	default:
		return phrase.Say(channel, string(s[len(channelPrefix):]))
	}
}

// Pause is work that someone has stopped on purpose.
type Pause struct {
	Scope  Scope     `json:"scope"`
	Reason string    `json:"reason"`
	By     string    `json:"by"`
	Since  time.Time `json:"since"`
}

// Why gives its reason. Only a lockdown has none of a person's.
func (p Pause) Why() phrase.Message {
	if p.Reason == "" {
		return phrase.Say("The settings were changed outside Bursar, so the strictest are in force. End the pauses, then set each limit again.")
	}
	return phrase.Literal(p.Reason)
}

// Pauses are those in force, at most one for a scope.
type Pauses []Pause

// Find returns the pause of a scope.
func (p Pauses) Find(scope Scope) (Pause, bool) {
	if at := slices.IndexFunc(p, func(pause Pause) bool { return pause.Scope == scope }); at >= 0 {
		return p[at], true
	}
	return Pause{}, false
}

// CheckWritable refuses new work while the institution is read-only.
func (p Pauses) CheckWritable() error { return p.check("read_only", ReadOnly) }

// CheckSending refuses to let a payout leave through the channel.
func (p Pauses) CheckSending(channel string) error {
	return p.check("payouts_paused", ReadOnly, AllPayouts, ChannelScope(channel))
}

// check leaves the reason out, since programs are told too.
func (p Pauses) check(code string, scopes ...Scope) error {
	for _, scope := range scopes {
		if _, paused := p.Find(scope); paused {
			return fault.Unavailable(code, "{0} Nothing was changed; try again later.", scope.Effect())
		}
	}
	return nil
}
