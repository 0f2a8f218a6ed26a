package site

import (
	"slices"
	"strings"

	"bursar/domain/ref"

	"bursar/domain/calendar"
	"bursar/domain/fault"
	"bursar/domain/money"
	"bursar/domain/phrase"
)

// WingStanding is where a wing stands. The one named "" is the house accounts, and prisoners without a wing.
type WingStanding struct {
	Name      string
	Prisoners int
	// Unsent and WithBank count Bursar's own payouts that have not ended.
	Unsent, WithBank int
	// Awaited counts the payouts that await the old system's payment.
	Awaited       int
	AwaitedAmount money.Amount
	// Differences are those of the latest comparison, if that Compared the wing.
	Differences int
	Compared    bool
	System      System
}

// Title names the wing for people.
func (w WingStanding) Title() phrase.Message {
	if w.Name == "" {
		return phrase.Say("House accounts and all others")
	}
	return phrase.Literal(w.Name)
}

// Title says what the switch does.
func (s Switch) Title() phrase.Message {
	what := phrase.Literal(strings.Join(s.Wings, ", "))
	if s.Whole {
		what = phrase.Say("the whole institution")
	}
	if s.To == OldSystem {
		return phrase.Say("Leave the payouts of {0} to the old system", what)
	}
	return phrase.Say("Switch the payouts of {0} to Bursar", what)
}

// TakesOver reports whether a difference is one that the switch has to accept.
func (s Switch) TakesOver(plan ParallelPlan, d Difference) bool {
	return s.To == Bursar && (d.Wing == "" || (plan.Parallel(d.Wing) || plan.Broken) && (s.Whole || slices.Contains(s.Wings, d.Wing)))
}

// SwitchRequest asks for a switch.
type SwitchRequest struct {
	Switch
	Reason string `json:"reason"`
	// Accepted is how many differences may remain.
	Accepted int `json:"accepted"`
	// Comparison is the one whose differences the reviewer is shown.
	Comparison ref.ID `json:"comparison,omitzero"`
}

// AcceptedOf returns how many differences of the latest comparison may remain. None may of one that
// was made after the request, since nobody has seen them.
func (r SwitchRequest) AcceptedOf(latest Comparison) int {
	if !r.Comparison.IsZero() && r.Comparison != latest.ID {
		return 0
	}
	return r.Accepted
}

// ErrAlreadySwitched refuses a switch to the system that is in force.
var ErrAlreadySwitched = fault.Conflict("no_change", "That system already makes these payouts.")

// Check refuses a switch that is not safe now, and says what else its reviewer must know. The last
// of all the wings is the one named "". Up to accepted differences may remain from the day compared.
func (s Switch) Check(plan ParallelPlan, all []WingStanding, compared, today calendar.Day, accepted int) ([]phrase.Message, error) {
	if s.Whole == (len(s.Wings) > 0) {
		return nil, fault.Invalid("invalid_switch", "Choose either some wings or the whole institution.").On("wings")
	}
	for _, name := range s.Wings {
		if name == "" || !slices.ContainsFunc(all, func(wing WingStanding) bool { return wing.Name == name }) {
			return nil, fault.Invalid("unknown_wing", "There is no wing {0}.", name).On("wings")
		}
	}
	wings := slices.DeleteFunc(slices.Clone(all), func(wing WingStanding) bool {
		return wing.System == s.To && !plan.Broken || !s.Whole && !slices.Contains(s.Wings, wing.Name)
	})
	if len(wings) == 0 {
		return nil, ErrAlreadySwitched
	}
	if s.To == OldSystem {
		return checkLeaving(wings)
	}
	// A prisoner whom only the old system knows, in no stated wing, may belong to any.
	if wingless := all[len(all)-1]; wings[len(wings)-1].Name != "" && wingless.Differences > 0 {
		wings = append(wings, WingStanding{Differences: wingless.Differences})
	}
	return checkTakingOver(wings, compared, today, accepted)
}

// checkLeaving refuses to leave wings to the old system while Bursar has payouts of
// theirs that it would still send, and returns the warnings.
func checkLeaving(wings []WingStanding) ([]phrase.Message, error) {
	warnings := []phrase.Message{phrase.Say("From then on Bursar sends no new payout for them. The old system must have their balances, and pay.")}
	for _, w := range wings {
		if w.Unsent > 0 {
			return nil, fault.Conflict("payouts_unsent", "{0}: Bursar has yet to send {1|payout|payouts}. Let them end, or cancel them, first.", w.Title(), w.Unsent)
		}
		if w.WithBank > 0 {
			warnings = append(warnings, phrase.Say("{0}: the bank has {1|payout|payouts} from Bursar, which follows them to their end. Do not pay them in the old system.", w.Title(), w.WithBank))
		}
	}
	return warnings, nil
}

// checkTakingOver refuses to switch wings to Bursar while more differences remain than
// are accepted, and returns the warnings. compared is the day of the latest comparison.
func checkTakingOver(wings []WingStanding, compared, today calendar.Day, accepted int) ([]phrase.Message, error) {
	warnings := []phrase.Message{phrase.Say("From then on Bursar pays what is entered for them. Stop their payments in the old system first.")}
	var differences int
	for _, w := range wings {
		differences += w.Differences
		if w.Differences > 0 {
			warnings = append(warnings, phrase.Say("{0}: the comparison of {1} still shows {2|difference|differences}.", w.Title(), compared, w.Differences))
		}
		if !w.Compared && w.Prisoners > 0 {
			warnings = append(warnings, phrase.Say("{0}: no current comparison covers these balances.", w.Title()))
		}
		if w.Awaited > 0 {
			warnings = append(warnings, phrase.Say("{0}: the old system has yet to pay {1|payout|payouts} of {2} in all. Bursar will never send them.", w.Title(), w.Awaited, w.AwaitedAmount))
		}
	}
	if differences > accepted {
		return nil, fault.Conflict("differences_remain",
			"The latest comparison shows {0|difference|differences} in these wings. Correct them and compare again, or state that many as accepted.", differences).On("accepted")
	}
	if compared != 0 && compared < today-1 {
		warnings = append(warnings, phrase.Say("The latest comparison is of {0}.", compared))
	}
	return warnings, nil
}
