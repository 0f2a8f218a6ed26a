package access_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bursar/domain/access"
)

func TestHashMatchesOnlyItsPassword(t *testing.T) {
	t.Parallel()
	hash, err := access.HashPassword("correct horse")
	require.NoError(t, err)
	again, err := access.HashPassword("correct horse")
	require.NoError(t, err)
	assert.NotEqual(t, hash, again)
	assert.Contains(t, hash, "$argon2id$v=19$")
	assert.True(t, access.PasswordMatches(hash, "correct horse"))
	assert.True(t, access.PasswordMatches(hash, "ｃｏｒｒｅｃｔ horse"))
	assert.False(t, access.PasswordMatches(hash, "Correct horse"))
	assert.False(t, access.PasswordMatches("", ""))
}
