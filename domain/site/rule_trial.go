package site

import (
	"bursar/domain/fault"
	"bursar/domain/money"
	"bursar/domain/phrase"
	"bursar/domain/settings"
)

const trialExamples = 5

// RuleTrial is what a rule would have done to recent cases.
type RuleTrial struct {
	Tried, Refused, Failed int
	// Examples are refused cases, without names: an administrator does not read the books.
	Examples []phrase.Message
}

// Facts describes the trial.
func (t RuleTrial) Facts() []phrase.Fact {
	facts := []phrase.Fact{phrase.Is("Dry run",
		phrase.Say("Of {0|recent case|recent cases}, it would refuse {1}, and could not be worked out for {2}.", t.Tried, t.Refused, t.Failed))}
	for _, example := range t.Examples {
		facts = append(facts, phrase.Is("Would be refused", example))
	}
	return facts
}

// TrialOf runs a rule on past cases.
func TrialOf(r settings.Rule, cases []settings.RuleCase) (trial RuleTrial) {
	for _, c := range cases {
		trial.Tried++
		switch fault.Code(settings.Rules{r}.Apply(c)) {
		case "":
			continue
		case settings.CodeRuleFailed:
			trial.Failed++
		default:
			trial.Refused++
		}
		if len(trial.Examples) < trialExamples {
			trial.Examples = append(trial.Examples, phrase.Say("{0} of {1} on {2}", settings.Business(c.Business), money.Amount(c.Amount), c.Date))
		}
	}
	return trial
}
