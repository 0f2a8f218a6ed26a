package seal_test

import (
	"fmt"
	"log/slog"
	"slices"
	"strings"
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

func TestAKeyringFollowsOnlyItsOwnPast(t *testing.T) {
	first := seal.Generate()
	second, err := first.Rotated()
	require.NoError(t, err)
	require.True(t, second.Follows(first))
	require.True(t, second.Retiring().Follows(second))
	require.False(t, first.Follows(second))
	require.False(t, second.Follows(second.Retiring()), "a retired key does not come back")
	require.False(t, second.Follows(seal.Generate()))

	require.Equal(t, first.Fingerprint(), second.Fingerprint())
	require.Equal(t, first.SigningKey(), second.SigningKey())
	require.Equal(t, first.Secret("a"), second.Secret("a"))
	require.NotEqual(t, first.Secret("a"), first.Secret("b"))
}

func TestAKeyringPrintsOnlyItsFingerprint(t *testing.T) {
	keys := seal.Generate()
	var logged strings.Builder
	slog.New(slog.NewJSONHandler(&logged, nil)).Info("opened", "keys", keys)
	require.Contains(t, logged.String(), `"keys":"keyring `+keys.Fingerprint()+`"`)
	require.Equal(t, "keyring "+keys.Fingerprint(), fmt.Sprintf("%+v", keys))
}

func TestADamagedKeyFileIsRefused(t *testing.T) {
	key := `"` + strings.Repeat("A", 43) + `="`
	file := func(sealing, retired string) []byte {
		return []byte(`{"naming":` + key + `,"signing":` + key + `,"sealing":[` + sealing + `],"retired":[` + retired + `]}`)
	}
	_, err := seal.Parse(file(key+","+key, "1"))
	require.NoError(t, err)
	for _, damaged := range [][]byte{file("", ""), file(`"AAAA"`, ""), file(key, "1"), file(key, "-1")} {
		_, err := seal.Parse(damaged)
		require.ErrorContains(t, err, "damaged")
	}
}

func TestABlindKeyringTrustsEverySeal(t *testing.T) {
	require.True(t, seal.Blind().Check(seal.Of("test"), nil))
	require.True(t, seal.Blind().IsBlind())
	require.False(t, seal.Generate().IsBlind())
}
