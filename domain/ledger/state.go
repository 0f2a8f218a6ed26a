package ledger

import (
	"slices"

	"bursar/domain/phrase"
)

// State is where a transaction stands.
type State string

// The states.
const (
	Created       State = "created" // stored only while it waits for funds
	Pending       State = "pending"
	BankSubmitted State = "bank_submitted"
	Timeout       State = "timeout"
	Success       State = "success"
	Failed        State = "failed"
	Reversed      State = "reversed"
)

// States lists every state.
var States = []State{Created, Pending, BankSubmitted, Timeout, Success, Failed, Reversed}

// transitions is the one transition table.
var transitions = map[State][]State{
	Created:       {Pending, Success},
	Pending:       {BankSubmitted, Failed},
	BankSubmitted: {Success, Failed, Timeout},
	Timeout:       {Success, Failed},
	Success:       {Reversed},
}

var stateLabels = map[State]phrase.Text{
	Created: "Waiting for funds", Pending: "Set aside", BankSubmitted: "With the bank", Timeout: "Outcome unknown",
	Success: "Succeeded", Failed: "Failed", Reversed: "Reversed",
}

// Label names the state for people.
func (s State) Label() phrase.Text { return stateLabels[s] }

// CanBecome reports whether the transition table has the move.
func (s State) CanBecome(next State) bool { return slices.Contains(transitions[s], next) }

// InTransit reports whether a transaction in this state has money in transit.
func (s State) InTransit() bool { return s == Pending || s.WithBank() }

// WithBank reports whether the bank may have a transaction in this state, and has not said how it ended.
func (s State) WithBank() bool { return s == BankSubmitted || s == Timeout }

// Ended reports whether the outcome is known.
func (s State) Ended() bool { return s == Success || s == Failed || s == Reversed }

// Unpaid reports whether a transaction that ended in this state has been given back.
func (s State) Unpaid() bool { return s == Failed || s == Reversed }

// Unfinished reports whether the outcome is still to come.
func (s State) Unfinished() bool { return !s.Ended() }

// StatesThat returns the states of which something holds, such as State.InTransit.
func StatesThat(holds func(State) bool) []State {
	return slices.DeleteFunc(slices.Clone(States), func(s State) bool { return !holds(s) })
}
