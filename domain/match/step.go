package match

import (
	"slices"

	"bursar/domain/calendar"
	"bursar/domain/discrepancy"
	"bursar/domain/ledger"
	"bursar/domain/phrase"
	"bursar/domain/ref"
	"bursar/domain/statement"
)

// Step is one decision. It is carried out whole or not at all, in the order of its fields.
type Step struct {
	// Leaving are the credits that it takes out of suspense.
	Leaving []Leaving
	// Settle and Fail end payouts that are in transit.
	Settle, Fail []Ending
	Orders       []ledger.Order
	Received     []Received
	// Undone are transactions that were posted for lines and no longer stand.
	Undone       []ref.ID
	Explanations []statement.Explanation
	// Borne records debits that were booked on account of a payout, for its return.
	Borne []Borne
	// Suspended are credits that come to suspense, and Reworded those in it that have another reason to wait.
	Suspended, Reworded []SuspenseCredit
	// Opens are discrepancies that the decision brings to light, and Closes those whose cause it removes.
	Opens  []discrepancy.Finding
	Closes []discrepancy.Key
	// Held describes the lines that stay unbooked.
	Held []discrepancy.Finding

	// lines are those that it books, and account is the one that takes them, if that is all it does.
	lines   []*Line
	account *ledger.Account
}

// Ending says why a payout ends.
type Ending struct {
	Payout ref.ID
	Why    phrase.Message
}

// Received is an expected receipt with its credit.
type Received struct {
	Receipt  ledger.Receipt
	Credit   ref.ID
	BookedOn calendar.Day
}

// Leaving is a credit that leaves suspense. Assignment is set if it goes straight to a prisoner.
type Leaving struct {
	Credit     SuspenseCredit
	Assignment ref.ID
	Outcome    phrase.Message
}

// Borne ties a debit to the payout that caused it.
type Borne struct{ Debit, Payout ref.ID }

// Add makes another step part of this one.
func (s *Step) Add(other Step) {
	s.Leaving, s.Settle, s.Fail = append(s.Leaving, other.Leaving...), append(s.Settle, other.Settle...), append(s.Fail, other.Fail...)
	s.Orders, s.Received, s.Undone = append(s.Orders, other.Orders...), append(s.Received, other.Received...), append(s.Undone, other.Undone...)
	s.Explanations, s.Borne = append(s.Explanations, other.Explanations...), append(s.Borne, other.Borne...)
	s.Suspended, s.Reworded = append(s.Suspended, other.Suspended...), append(s.Reworded, other.Reworded...)
	s.Opens, s.Closes, s.Held = append(s.Opens, other.Opens...), append(s.Closes, other.Closes...), append(s.Held, other.Held...)
}

// MovesMoney reports whether the step changes a balance or the outcome of a payout.
func (s *Step) MovesMoney() bool {
	return len(s.Settle)+len(s.Fail) > 0 || slices.ContainsFunc(s.Orders, func(order ledger.Order) bool {
		switch order.(type) {
		case ledger.Clear, ledger.Unclear:
			return false
		}
		return true
	})
}

// StandsAlone reports whether nothing but its one order, if it has any, can be refused. Most steps
// are such, and are posted together.
func (s *Step) StandsAlone() bool {
	return len(s.Orders) <= 1 && len(s.Leaving)+len(s.Settle)+len(s.Fail)+len(s.Received) == 0
}
