package oversight_test

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"bursar/domain/oversight"
	"bursar/domain/phrase"
)

func TestFoldLosesNothingPastTheLimit(t *testing.T) {
	t.Parallel()
	deed := oversight.Deed{Day: 1, Actor: "staff:a", Act: "Freeze", What: phrase.Literal("x"), Count: 1, Amount: 7}
	other := deed
	other.Actor = "staff:b"
	folded := oversight.Fold(append(slices.Repeat([]oversight.Deed{deed}, oversight.MaxListed+3), other))
	require.Equal(t, []oversight.Deed{deed, {Day: 1, Actor: "staff:a", Act: "Freeze", Count: 3, Amount: 21}, other}, folded[oversight.MaxListed-1:])
}
