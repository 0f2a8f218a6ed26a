package day_test

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"bursar/domain/day"
	"bursar/domain/phrase"
)

func TestASumLosesNothingPastTheLimit(t *testing.T) {
	t.Parallel()
	act := day.UnreviewedAct{Day: 1, Actor: "staff:a", Act: "Freeze", What: phrase.Literal("x"), Count: 1, Amount: 7}
	other := act
	other.Actor = "staff:b"
	folded := day.SumUnreviewed(append(slices.Repeat([]day.UnreviewedAct{act}, day.MaxListed+3), other))
	require.Equal(t, []day.UnreviewedAct{act, {Day: 1, Actor: "staff:a", Act: "Freeze", Count: 3, Amount: 21}, other}, folded[day.MaxListed-1:])
}
