package site_test

import (
	"slices"
	"testing"

	"bursar/domain/ref"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bursar/domain/calendar"
	"bursar/domain/fault"
	"bursar/domain/site"
)

var today = calendar.MustParse("2026-03-10")

func TestWhenASwitchIsSafe(t *testing.T) {
	type wing = site.WingStanding
	takeA, leaveB := site.Switch{To: site.Bursar, Wings: []string{"A"}}, site.Switch{To: site.OldSystem, Wings: []string{"B"}}
	for name, c := range map[string]struct {
		asked         site.Switch
		a, b, rest    wing
		age           calendar.Day
		accepted      int
		broken        bool
		code, warning string
	}{
		"a wing that agrees":             {asked: takeA, a: wing{Prisoners: 9, Compared: true}, age: 1},
		"nothing chosen":                 {asked: site.Switch{To: site.Bursar}, code: "invalid_switch"},
		"both chosen":                    {asked: site.Switch{To: site.Bursar, Whole: true, Wings: []string{"A"}}, code: "invalid_switch"},
		"an unknown wing":                {asked: site.Switch{To: site.Bursar, Wings: []string{"Z"}}, code: "unknown_wing"},
		"the house accounts alone":       {asked: site.Switch{To: site.OldSystem, Wings: []string{""}}, code: "unknown_wing"},
		"a wing that is Bursar's":        {asked: site.Switch{To: site.Bursar, Wings: []string{"B"}}, code: "no_change"},
		"one difference too many":        {asked: takeA, a: wing{Differences: 3}, accepted: 2, code: "differences_remain"},
		"differences accepted":           {asked: takeA, a: wing{Differences: 3}, accepted: 3, warning: "A: the comparison of 2026-03-10 still shows 3 differences"},
		"a difference in no wing":        {asked: takeA, rest: wing{Differences: 1}, code: "differences_remain"},
		"a difference in another wing":   {asked: takeA, b: wing{Differences: 1}},
		"that, under a broken plan":      {asked: site.Switch{To: site.Bursar, Whole: true}, b: wing{Differences: 1}, broken: true, code: "differences_remain"},
		"never compared":                 {asked: takeA, a: wing{Prisoners: 9}, warning: "no current comparison"},
		"compared two days ago":          {asked: takeA, age: 2, warning: "The latest comparison is of 2026-03-08"},
		"the old system has yet to pay":  {asked: takeA, a: wing{Awaited: 2, AwaitedAmount: 7000}, warning: "2 payouts of 70.00"},
		"Bursar has yet to send":         {asked: leaveB, b: wing{Unsent: 1}, code: "payouts_unsent"},
		"that, from a house account":     {asked: site.Switch{To: site.OldSystem, Whole: true}, rest: wing{Unsent: 1}, code: "payouts_unsent"},
		"that, in what is not switched":  {asked: leaveB, rest: wing{Unsent: 1}},
		"the bank has payouts of Bursar": {asked: leaveB, b: wing{WithBank: 1}, warning: "Do not pay them in the old system"},
	} {
		plan := onlyA
		plan.Broken = c.broken
		c.a.Name, c.a.System, c.b.Name, c.b.System, c.rest.System = "A", site.OldSystem, "B", site.Bursar, site.Bursar
		warnings, err := c.asked.Check(plan, []wing{c.a, c.b, c.rest}, today-c.age, today, c.accepted)
		require.Equal(t, c.code, fault.Code(err), name)
		switch {
		case c.code != "":
		case c.warning == "":
			assert.Len(t, warnings, 1, name) // what every switch means
		default:
			assert.Contains(t, said(warnings), c.warning, name)
		}
	}
}

func TestASwitchAnswersForTheDifferencesOfWhatItTakesOver(t *testing.T) {
	plan := site.ParallelPlan{Exceptions: []string{"A", "B"}}
	for title, c := range map[string]struct {
		asked site.Switch
		wings []string
	}{
		"Switch the payouts of A to Bursar":                     {site.Switch{To: site.Bursar, Wings: []string{"A"}}, []string{"", "A"}},
		"Switch the payouts of the whole institution to Bursar": {site.Switch{To: site.Bursar, Whole: true}, []string{"", "A", "B"}},
		"Leave the payouts of C to the old system":              {site.Switch{To: site.OldSystem, Wings: []string{"C"}}, []string{}},
	} {
		assert.Equal(t, title, c.asked.Title().String())
		assert.Equal(t, c.wings, slices.DeleteFunc([]string{"", "A", "B", "C"}, func(wing string) bool {
			return !c.asked.TakesOver(plan, site.Difference{Wing: wing})
		}), title)
	}
}

func TestDifferencesThatNobodySawAreNotAccepted(t *testing.T) {
	shown, later := site.Comparison{ID: ref.ID{1}}, site.Comparison{ID: ref.ID{2}}
	request := site.SwitchRequest{Accepted: 3}
	assert.Equal(t, 3, request.AcceptedOf(shown), "while it is being made")
	request.Comparison = shown.ID
	assert.Equal(t, 3, request.AcceptedOf(shown))
	assert.Zero(t, request.AcceptedOf(later))
}
