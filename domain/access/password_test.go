package access_test

import (
	"strings"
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

func TestAPasswordsLengthIsInCharacters(t *testing.T) {
	_, err := access.HashPassword(strings.Repeat("密", 7))
	require.ErrorContains(t, err, "at least 8")
	_, err = access.HashPassword(strings.Repeat("密", 201))
	require.ErrorContains(t, err, "200")
}
