package monitor

import (
	"bursar/domain/fault"
	"bursar/domain/phrase"
)

// Threshold is one number at which an alert is raised.
type Threshold struct {
	Name              string // stored
	Label             phrase.Text
	Default, Min, Max int
}

// The thresholds.
var (
	TransitHours   = Threshold{"transit_hours", "Most hours in transit", 24, 1, 720}
	timeoutRate    = Threshold{"timeout_percent", "Highest timeout rate (%)", 10, 0, 100}
	returnRate     = Threshold{"return_percent", "Highest return rate (%)", 5, 0, 100}
	settledRate    = Threshold{"compensation_percent", "Lowest compensation success (%)", 80, 0, 100}
	minSample      = Threshold{"sample", "Fewest payouts for a rate to count", 5, 1, 10_000}
	OpenDays       = Threshold{"discrepancy_days", "Most days for a discrepancy to stay open", 5, 1, 366}
	UnclosedDays   = Threshold{"unclosed_days", "Most days left unclosed", 3, 1, 366}
	PayerPrisoners = Threshold{"payer_prisoners", "Most prisoners paid by one payer", 4, 1, 10_000}
	PrisonerPayers = Threshold{"prisoner_payers", "Most payers of one prisoner", 6, 1, 10_000}
	PayeePrisoners = Threshold{"payee_prisoners", "Most prisoners paying one payee", 4, 1, 10_000}
)

// AllThresholds lists them as a form shows them.
var AllThresholds = []Threshold{
	TransitHours, timeoutRate, returnRate, settledRate, minSample, OpenDays, UnclosedDays, PayerPrisoners, PrisonerPayers, PayeePrisoners,
}

// Thresholds are the values that an institution has chosen, by name.
type Thresholds map[string]int

// Of returns the chosen value, or else the default.
func (t Thresholds) Of(threshold Threshold) int {
	if value, chosen := t[threshold.Name]; chosen {
		return value
	}
	return threshold.Default
}

// Check refuses a value that is out of range.
func (t Thresholds) Check() error {
	for _, threshold := range AllThresholds {
		if value := t.Of(threshold); value < threshold.Min || value > threshold.Max {
			return fault.Invalid("invalid_setting", "This must be from {0} to {1}.", threshold.Min, threshold.Max).On(threshold.Name)
		}
	}
	return nil
}

// Changes returns those of the wanted values that differ from the ones in force, and describes each.
func (t Thresholds) Changes(wanted Thresholds) (Thresholds, []phrase.Fact, error) {
	if err := wanted.Check(); err != nil {
		return nil, nil, err
	}
	changed := Thresholds{}
	var facts []phrase.Fact
	for _, threshold := range AllThresholds {
		if value, given := wanted[threshold.Name]; given && value != t.Of(threshold) {
			changed[threshold.Name] = value
			facts = append(facts, phrase.Is(threshold.Label, phrase.Say("{1}, in place of {0}", t.Of(threshold), value)))
		}
	}
	if len(changed) == 0 {
		return nil, nil, fault.Invalid("no_change", "The thresholds already have these values.")
	}
	return changed, facts, nil
}
