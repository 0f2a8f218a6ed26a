package site_test

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"

	"bursar/domain/settings"
	"bursar/domain/site"
)

func TestATrialCountsEveryCaseAndShowsAFew(t *testing.T) {
	business := settings.Businesses[0]
	rule := settings.Rule{Name: "示例", Businesses: []settings.Business{business}, Condition: "1000 % amount == 0", Message: "示例"}
	var cases []settings.RuleCase
	for _, amount := range slices.Concat([]int{100, 0}, slices.Repeat([]int{300}, 6)) {
		cases = append(cases, settings.RuleCase{Business: string(business), Amount: amount})
	}
	trial := site.TrialOf(rule, cases)
	assert.Len(t, trial.Examples, 5)
	assert.Equal(t, "Of 8 recent cases, it would refuse 6, and could not be worked out for 1.", trial.Facts()[0].Value.String())
}
