package day_test

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"

	"bursar/domain/day"
)

func TestTheCloseCanFindEveryActThatOnePersonMayDo(t *testing.T) {
	byAction := day.ActsByAction()
	for _, act := range day.Acts {
		if act.Oversight != day.Listed && act.Oversight != day.Summed {
			continue
		}
		assert.NotEmpty(t, act.Name, act.Patterns)
		assert.True(t, len(act.Actions) > 0 || slices.Contains(day.KindsUnder(act.Oversight), act.Kind), act.Patterns)
		for _, action := range act.Actions {
			assert.Equal(t, act, byAction[action], "%s belongs to one act", action)
		}
	}
}

func TestAPatternCoversOneSegment(t *testing.T) {
	assert.True(t, day.Covers("/settings/limits"))
	assert.False(t, day.Covers("/settings/limits/wipe"))
}

// The day's sheet finds actions through an index that leaves these out.
func TestNoActIsKnownByAPostingsAction(t *testing.T) {
	for action := range day.ActsByAction() {
		assert.NotRegexp(t, `\.success$`, action)
	}
}
