package day

import (
	"path"
	"slices"

	"bursar/domain/ledger"
	"bursar/domain/phrase"
)

// Oversight is how a second person comes to see an act.
type Oversight int

// The ways of being seen.
const (
	// Reviewed acts take effect only when a second person approves.
	Reviewed Oversight = iota + 1
	// Listed acts go on the day's close one by one, unless they were reviewed.
	Listed
	// Summed acts are everyday ones. They go on the close by person, unless they were reviewed.
	Summed
	// Harmless ones only read, prepare, ask again or decide a review.
	Harmless
	// Operated ones need the keys and the database, and act on the whole installation.
	Operated
)

// Act is a row of Acts.
type Act struct {
	Oversight Oversight
	// Patterns match the pages' and the API's paths, and the commands, by path.Match.
	Patterns []string
	// Review is the kind of review that it always needs or, if it is not Reviewed, sometimes.
	Review string
	// Name heads it on the close, which finds it by its Kind of transaction or its audit Actions.
	Name    phrase.Text
	Kind    ledger.Kind
	Actions []string
}

func reviewed(review string, patterns ...string) Act {
	return Act{Oversight: Reviewed, Review: review, Patterns: patterns}
}

func posts(oversight Oversight, kind ledger.Kind, patterns ...string) Act {
	return Act{Oversight: oversight, Name: kind.Label(), Kind: kind, Patterns: patterns}
}

func records(oversight Oversight, name phrase.Text, actions []string, patterns ...string) Act {
	return Act{Oversight: oversight, Name: name, Actions: actions, Patterns: patterns}
}

func (a Act) orReviewed(review string) Act {
	a.Review = review
	return a
}

// Covers reports whether a route or a command is in the table.
func Covers(routeOrCommand string) bool {
	return slices.ContainsFunc(Acts, func(a Act) bool {
		return slices.ContainsFunc(a.Patterns, func(pattern string) bool {
			matched, _ := path.Match(pattern, routeOrCommand) // a bad pattern covers nothing
			return matched
		})
	})
}

// KindsUnder returns the kinds of transaction that are seen in one way.
func KindsUnder(oversight Oversight) (kinds []ledger.Kind) {
	for _, act := range Acts {
		if act.Oversight == oversight && act.Kind != "" {
			kinds = append(kinds, act.Kind)
		}
	}
	return kinds
}

// ActsByAction returns the acts that the close finds in the audit trail.
func ActsByAction() map[string]Act {
	acts := map[string]Act{}
	for _, act := range Acts {
		for _, action := range act.Actions {
			acts[action] = act
		}
	}
	return acts
}
