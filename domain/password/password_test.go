package password_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bursar/domain/password"
)

func TestHashMatchesOnlyItsPassword(t *testing.T) {
	t.Parallel()
	hash, err := password.Hash("correct horse")
	require.NoError(t, err)
	again, err := password.Hash("correct horse")
	require.NoError(t, err)
	assert.NotEqual(t, hash, again)
	assert.Contains(t, hash, "$argon2id$v=19$")
	assert.True(t, password.Matches(hash, "correct horse"))
	assert.True(t, password.Matches(hash, "ｃｏｒｒｅｃｔ horse"))
	assert.False(t, password.Matches(hash, "Correct horse"))
	assert.False(t, password.Matches("", ""))
}
