package payout

import (
	"slices"

	"bursar/domain/calendar"
	"bursar/domain/phrase"
	"bursar/domain/ref"
)

// Suspicion is one reason to think that a payout has been paid already. It stops the
// payout until it ends, or until two people accept that very one.
type Suspicion struct {
	// Line is an unexplained debit, booked on the Day.
	Line int64 `json:"line,omitempty"`
	// Twin is an equal payout that is left to the old system, entered on the Day.
	Twin ref.ID `json:"twin,omitzero"`
	// Unknown is an equal payout, entered on the Day, whose outcome was unknown when this one was entered.
	Unknown ref.ID `json:"unknown,omitzero"`
	// Day alone is when the payer left the old system, which no statement covers yet.
	Day calendar.Day `json:"day"`
}

// Say puts it in a clerk's words.
func (s Suspicion) Say() phrase.Message {
	switch {
	case s.Line != 0:
		return phrase.Say("The bank may have paid this already: its debit of {0}, line {1}, fits this payout and nothing explains it.", s.Day, s.Line)
	case !s.Twin.IsZero():
		return phrase.Say("Payout {0} of {1} has the same amount and payee, and is left to the old system.", s.Twin.Short(), s.Day)
	case !s.Unknown.IsZero():
		return phrase.Say("Payout {0} of {1} has the same amount and payee, and its outcome was unknown when this one was entered.", s.Unknown.Short(), s.Day)
	default:
		return phrase.Say("Did the old system pay this? It may have paid for this account until {0}, and statements do not yet cover that day.", s.Day)
	}
}

// Unaccepted returns the suspicions that nobody has accepted.
func Unaccepted(found, accepted []Suspicion) []Suspicion {
	return slices.DeleteFunc(slices.Clone(found), func(s Suspicion) bool { return slices.Contains(accepted, s) })
}

// Unsent reports whether Bursar has the payout to send, and the bank cannot have it yet.
func (p Payout) Unsent() bool {
	return p.State.InTransit() && !p.Parallel && p.Current().NeverArrived()
}
