package payout

import (
	"slices"
	"time"

	"bursar/domain/calendar"
	"bursar/domain/ledger"
	"bursar/domain/money"
	"bursar/domain/phrase"
	"bursar/domain/ref"
	"bursar/domain/statement"
)

// How far apart two payments may be and still be taken for one, in days.
const (
	// RepeatDays is how far back the form warns of an equal payout.
	RepeatDays = 7
	// BorneDays is how long before a payout was entered a debit that its payer bore, or a LatePayment, may have paid it.
	BorneDays = 31
	// RecoveredDays is how long after a loss its payouts are taken to be entered again, and how long after that to be repeated.
	RecoveredDays = 21
)

// Suspicion is one reason to think that a payout has been paid already, or is of money that the payer
// no longer has. It stops the payout until it ends, or until two people accept that very one.
type Suspicion struct {
	// Debt is what the payer has come to owe to the pool. Nobody can accept it.
	Debt money.Amount `json:"-"`
	// Line is a debit of the Day that is unexplained, or that the payer has borne.
	Line int64 `json:"line,omitempty"`
	// Twin is an equal payout that is left to the old system, entered on the Day.
	Twin ref.ID `json:"twin,omitzero"`
	// Unknown is an equal payout, entered on the Day, whose outcome was unknown when this one was entered.
	Unknown ref.ID `json:"unknown,omitzero"`
	// Recovered is an equal payout, entered on the Day for a payment that the books had lost.
	Recovered ref.ID `json:"recovered,omitzero"`
	// Late is an equal payout, entered on the Day, that failed or came back and is a LatePayment.
	Late ref.ID `json:"late,omitzero"`
	// Exported means that a server put this very payout in a file on the Day, which the books have lost.
	Exported bool `json:"exported,omitempty"`
	// Day alone is when the payer left the old system, which no statement covers yet.
	Day calendar.Day `json:"day"`
}

const payerOwes phrase.Text = "Money was taken back after this payout was entered, and the account now owes {0} to the pool."

// Say puts it in a clerk's words.
func (s Suspicion) Say() phrase.Message {
	switch {
	case s.Debt > 0:
		return phrase.Say(payerOwes, s.Debt)
	case s.Line != 0:
		return phrase.Say("The bank may have paid this already: its debit of {0}, line {1}, fits this payout and belongs to no other.", s.Day, s.Line)
	case !s.Twin.IsZero():
		return phrase.Say("Payout {0} of {1} has the same amount and payee, and is left to the old system.", s.Twin.Short(), s.Day)
	case !s.Unknown.IsZero():
		return phrase.Say("Payout {0} of {1} has the same amount and payee, and its outcome was unknown when this one was entered.", s.Unknown.Short(), s.Day)
	case !s.Recovered.IsZero():
		return phrase.Say("Payout {0} of {1} has the same amount and payee, and was entered for a payment that the books had lost.", s.Recovered.Short(), s.Day)
	case !s.Late.IsZero():
		return phrase.Say("Payout {0} of {1} has the same amount and payee. It failed or came back, but the bank seems to have paid it after all.", s.Late.Short(), s.Day)
	case s.Exported:
		return phrase.Say("The server’s own record shows that this payout was exported on {0}, in work that the books lost.", s.Day)
	default:
		return phrase.Say("Did the old system pay this? It may have paid for this account until {0}, and statements do not yet cover that day.", s.Day)
	}
}

// LatePayment is a payout that failed or came back, and that the bank has paid or says it has.
type LatePayment struct {
	Payout
	// Known is when that was booked, or now while it has not been.
	Known time.Time
}

// MayBeReplacedBy reports whether a payout may have been entered in its place. The payee's name
// is enough, since whoever tries again often tries another of the payee's accounts.
func (l LatePayment) MayBeReplacedBy(p Payout) bool {
	samePayee := p.Payee.Account == l.Payee.Account || statement.Normalise(p.Payee.Name) == statement.Normalise(l.Payee.Name)
	return samePayee && p.From == l.From && p.Amount == l.Amount && p.CreatedAt.After(l.CreatedAt) && p.CreatedAt.Before(l.Known.AddDate(0, 0, BorneDays))
}

// WithLostWork adds the suspicions that come of a loss. A twin that is Recovered is not also
// called Unknown: it may have been settled by its debit without ever timing out.
func WithLostWork(found, lost []Suspicion) []Suspicion {
	recovered := func(s Suspicion) bool {
		return !s.Unknown.IsZero() && slices.ContainsFunc(lost, func(l Suspicion) bool { return l.Recovered == s.Unknown })
	}
	return append(slices.DeleteFunc(slices.Clone(found), recovered), lost...)
}

// Unaccepted returns the suspicions that nobody has accepted.
func Unaccepted(found, accepted []Suspicion) []Suspicion {
	return slices.DeleteFunc(slices.Clone(found), func(s Suspicion) bool { return slices.Contains(accepted, s) })
}

// Uncovered reports whether the payout is stopped for its payer's debt.
func (p Payout) Uncovered() bool { return p.Suspect && p.Trouble.Text == payerOwes }

// FromHold reports whether it pays money that was frozen for its payee, on which a debt has no claim.
func (p Payout) FromHold() bool {
	return slices.ContainsFunc(p.Paid, func(part ledger.Part) bool { return !part.Hold.IsZero() })
}

// Unsent reports whether Bursar has the payout to send, and the bank cannot have it yet.
func (p Payout) Unsent() bool {
	return p.State.InTransit() && !p.Parallel && p.Current().NeverArrived()
}
