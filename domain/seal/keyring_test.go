package seal_test

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"bursar/domain/seal"
)

func TestASealFitsOneContentAndOneKeyring(t *testing.T) {
	keys := seal.Generate()
	sealed := keys.Seal(seal.Of("test").Text("ab").Text("c"))

	require.True(t, keys.Check(seal.Of("test").Text("ab").Text("c"), sealed))
	require.False(t, keys.Check(seal.Of("test").Text("a").Text("bc"), sealed))
	require.False(t, seal.Generate().Check(seal.Of("test").Text("ab").Text("c"), sealed))
	require.False(t, keys.Check(seal.Of("test"), nil))
}

func TestRotationKeepsOldSealsAndIDs(t *testing.T) {
	old := seal.Generate()
	rotated, err := old.Rotated()
	require.NoError(t, err)
	file, err := rotated.Export()
	require.NoError(t, err)
	keys, err := seal.Parse(file)
	require.NoError(t, err)

	content := seal.Of("test")
	require.True(t, keys.Check(content, old.Seal(content)))
	require.False(t, old.Check(content, keys.Seal(content)))
	require.Equal(t, old.ID("caller", "key"), keys.ID("caller", "key"))

	_, err = seal.Parse(file[:len(file)/2])
	require.ErrorContains(t, err, "damaged")
}

func TestARetiredKeyCountsOnlyWhereItWasCountersigned(t *testing.T) {
	leaked, content, forged := seal.Generate(), seal.Of("test"), seal.Of("forged")
	keys, stored := leaked, leaked.Seal(content)
	for range 3 {
		earlier := stored
		rotated, err := keys.Rotated()
		require.NoError(t, err)
		stored = rotated.Countersign(stored)
		file, err := rotated.Retiring().Export()
		require.NoError(t, err)
		keys, err = seal.Parse(file)
		require.NoError(t, err)

		require.True(t, keys.Check(content, stored))
		require.False(t, keys.Check(forged, stored))
		require.False(t, keys.Check(content, earlier))
		require.True(t, keys.AsOf(keys.SealingKeys()-1).Check(content, earlier))

		forgery := leaked.Seal(forged)
		for _, attempt := range [][]byte{forgery, keys.Countersign(forgery), leaked.Countersign(forgery), slices.Concat(forgery, stored[len(forgery):])} {
			require.False(t, keys.Check(forged, attempt))
		}
	}
}
