package access_test

import (
	"bytes"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bursar/domain/access"
)

// The secret and the codes are those of RFC 4226, appendix D: a step is its counter.
var authenticator = access.Authenticator("12345678901234567890")

func TestACodeIsGoodOnceAndForAStepEitherWay(t *testing.T) {
	now := time.Unix(5*30+29, 0)
	for name, c := range map[string]struct {
		code           string
		lastUsed, step int64
	}{
		"two steps ago":         {"969429", 0, 0},
		"the step before":       {"338314", 0, 4},
		"this step":             {"254676", 0, 5},
		"the next step":         {"287922", 0, 6},
		"two steps ahead":       {"162583", 0, 0},
		"full-width and spaced": {"２５４ ６７６", 4, 5},
		"used already":          {"254676", 5, 0},
		"older than one used":   {"338314", 5, 0},
		"empty":                 {"", 0, 0},
	} {
		step, ok := authenticator.Accept(c.code, now, c.lastUsed)
		assert.Equal(t, c.step, step, name)
		assert.Equal(t, c.step != 0, ok, name)
	}
}

func TestAnAppIsToldTheSecretAndTheLogin(t *testing.T) {
	assert.Equal(t, "otpauth://totp/Bursar:clerk1?issuer=Bursar&secret=GEZDGNBVGY3TQOJQGEZDGNBVGY3TQOJQ", authenticator.Address("clerk1"))
}

func TestAStoredSecretOpensForItsLoginAlone(t *testing.T) {
	key := bytes.Repeat([]byte{1}, 32)
	stored, err := authenticator.Encrypt(key, "clerk1")
	require.NoError(t, err)
	assert.NotContains(t, string(stored), string(authenticator))

	opened, err := access.DecryptAuthenticator(stored, key, "clerk1")
	require.NoError(t, err)
	assert.Equal(t, authenticator, opened)
	_, err = access.DecryptAuthenticator(stored, key, "clerk2")
	require.Error(t, err)
	_, err = access.DecryptAuthenticator(stored, bytes.Repeat([]byte{2}, 32), "clerk1")
	require.Error(t, err)
}
