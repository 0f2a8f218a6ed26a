package seal_test

import (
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
