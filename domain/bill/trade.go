package bill

import (
	"time"

	"bursar/domain/fault"
	"bursar/domain/money"
	"bursar/domain/phrase"
	"bursar/domain/ref"
)

// Trade is one exchange of messages about one range.
type Trade struct {
	ID       ref.ID
	Business ref.ID
	Bill     ID // zero for an issue, until the exchange numbers the bill
	Range    Range
	Interest money.Amount
	State    TradeState
	Reason   string // the exchange's or the other side's
	MovedAt  time.Time
	// A signed trade of a paid kind has a receipt or a payout, or is owing because
	// its payout was refused or has failed.
	Receipt, Payout ref.ID
	Owing           bool
	Face            Face
}

// Name says which range of which bill, in a message.
func (t Trade) Name() phrase.Message {
	if t.Face.Number == "" {
		return phrase.Say("The new bill")
	}
	return t.Face.Name(t.Range)
}

// Proceeds is the money that changes hands, where the business is a paid one.
func (t Trade) Proceeds() money.Amount { return t.Range.Amount() - t.Interest }

// TradeState is how far a trade has got.
type TradeState string

// The states of a trade.
const (
	Sent      TradeState = "sent"
	Confirmed TradeState = "confirmed"
	Refused   TradeState = "refused" // by the exchange: nothing was cut
	Signed    TradeState = "signed"
	Rejected  TradeState = "rejected" // by the other side
	Withdrawn TradeState = "withdrawn"
)

// Label names the state for people.
func (s TradeState) Label() phrase.Text {
	return map[TradeState]phrase.Text{
		Sent: "Awaiting the exchange", Confirmed: "Awaiting the other side", Refused: "Refused by the exchange",
		Signed: "Signed for", Rejected: "Signature refused", Withdrawn: "Withdrawn unanswered",
	}[s]
}

// ConfirmationDue is how long the exchange may take to confirm a trade before staff are told.
const ConfirmationDue = time.Hour

// Open reports whether an answer is still to come.
func (s TradeState) Open() bool { return s == Sent || s == Confirmed }

// Steps returns the states that a trade of the business passes through on the
// news that it has reached another. News comes in any order and any number of
// times: an answer implies the confirmation that it overtook, and old news gives
// no steps. News that contradicts what is known is refused.
func (b Business) Steps(from, news TradeState) ([]TradeState, error) {
	if b.OneSided() && news == Confirmed {
		news = b.Aim()
	}
	switch {
	case from == news, news == Confirmed && from != Sent && from != Refused:
		return nil, nil
	case news == Sent || b.OneSided() && news != Refused && news != b.Aim():
		// No such news can be true of this trade.
	case from == Sent && (news == Confirmed || news == Refused):
		return []TradeState{news}, nil
	case from == Sent:
		return []TradeState{Confirmed, news}, nil
	case from == Confirmed && news != Refused:
		return []TradeState{news}, nil
	}
	return nil, fault.Conflict("trade_contradicted", "The trade stands as “{0}”, so “{1}” cannot be true of it.", from, news)
}

// Standing sums up those of the business's trades that were carried out, or still may be.
func (b Business) Standing(trades []Trade) (amount, interest money.Amount) {
	for _, trade := range trades {
		if trade.State.Open() || trade.State == b.Aim() {
			amount, interest = amount+trade.Range.Amount(), interest+trade.Interest
		}
	}
	return amount, interest
}
