package access_test

import (
	"bytes"
	"crypto/ed25519"
	"encoding/base64"
	"encoding/hex"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bursar/domain/access"
	"bursar/domain/fault"
)

var (
	tillKey  = ed25519.NewKeyFromSeed(bytes.Repeat([]byte{7}, ed25519.SeedSize))
	signedAt = time.Unix(1_800_000_000, 0)
)

func till() access.Client {
	public, _ := tillKey.Public().(ed25519.PublicKey)
	return access.Client{ID: "till", Institution: 1, PublicKey: public, May: []access.Scope{"purchases"}, RateLimit: 10}
}

// signedCall is a request as a client's author would sign it, from the manual.
type signedCall struct {
	access.SignedRequest
	headers map[string]string
	client  access.Client
	now     time.Time
}

func newSignedCall() signedCall {
	const emptySHA256 = "e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855"
	signature := ed25519.Sign(tillKey, []byte("GET\n/api/v1/accounts?a=1\n1800000000\n0123456789abcdef\n"+emptySHA256))
	return signedCall{
		SignedRequest: access.SignedRequest{Method: "GET", Target: "/api/v1/accounts?a=1"}, client: till(), now: signedAt,
		headers: map[string]string{
			"Bursar-Client": "till", "Bursar-Timestamp": "1800000000", "Bursar-Nonce": "0123456789abcdef",
			"Bursar-Signature": base64.StdEncoding.EncodeToString(signature),
		},
	}
}

func (c signedCall) admit() error {
	proof, err := access.ParseProof(func(name string) string { return c.headers[name] })
	if err != nil {
		return err
	}
	return c.client.Admit(c.SignedRequest, proof, c.now)
}

func TestOnlyWhatAClientSignedLatelyIsAdmitted(t *testing.T) {
	header := func(name, value string) func(*signedCall) { return func(c *signedCall) { c.headers[name] = value } }
	after := func(wait time.Duration) func(*signedCall) { return func(c *signedCall) { c.now = signedAt.Add(wait) } }
	for name, c := range map[string]struct {
		change func(*signedCall)
		code   string
	}{
		"at once":               {after(0), ""},
		"in the last second":    {after(5*time.Minute + 999*time.Millisecond), ""},
		"a second late":         {after(5*time.Minute + time.Second), "stale_timestamp"},
		"five minutes early":    {after(-5 * time.Minute), ""},
		"earlier still":         {after(-5*time.Minute - time.Second), "stale_timestamp"},
		"another method":        {func(c *signedCall) { c.Method = "POST" }, "invalid_signature"},
		"another query":         {func(c *signedCall) { c.Target += "0" }, "invalid_signature"},
		"another body":          {func(c *signedCall) { c.Body = []byte("{}") }, "invalid_signature"},
		"another nonce":         {header("Bursar-Nonce", "0123456789abcdeg"), "invalid_signature"},
		"another time":          {header("Bursar-Timestamp", "1800000001"), "invalid_signature"},
		"the time respelt":      {header("Bursar-Timestamp", "01800000000"), "invalid_signature"},
		"revoked":               {func(c *signedCall) { c.client.RevokedAt = &signedAt }, "client_revoked"},
		"revoked, and unsigned": {func(c *signedCall) { c.client.RevokedAt, c.Method = &signedAt, "PUT" }, "invalid_signature"},
		"no client":             {header("Bursar-Client", ""), "invalid_headers"},
		"a client in no script": {header("Bursar-Client", "\xff"), "invalid_headers"},
		"a time as a float":     {header("Bursar-Timestamp", "1.8e9"), "invalid_headers"},
		"a short nonce":         {header("Bursar-Nonce", "0123456789abcde"), "invalid_headers"},
		"a short signature":     {header("Bursar-Signature", "AAAA"), "invalid_headers"},
	} {
		call := newSignedCall()
		c.change(&call)
		err := call.admit()
		assert.Equal(t, c.code, fault.Code(err), name)
		assert.Equal(t, c.code == "", err == nil, name)
	}
}

func TestAProofGivesItsHeadersBackAsSent(t *testing.T) {
	sent := newSignedCall().headers
	proof, err := access.ParseProof(func(name string) string { return sent[name] })
	require.NoError(t, err)
	timestamp, signature := proof.Headers()
	assert.Equal(t, []string{sent["Bursar-Timestamp"], sent["Bursar-Signature"]}, []string{timestamp, signature})
}

func TestAClientThatCannotBeStoredIsRefusedAtItsField(t *testing.T) {
	require.NoError(t, till().Check())
	for _, c := range []struct {
		field string
		spoil func(*access.Client)
	}{
		{"id", func(c *access.Client) { c.ID = "two words" }},
		{"may", func(c *access.Client) { c.May = nil }},
		{"may", func(c *access.Client) { c.May = []access.Scope{"read", "all"} }},
		{"rate_limit", func(c *access.Client) { c.RateLimit = 0 }},
		{"rate_limit", func(c *access.Client) { c.RateLimit = 100_001 }},
		{"public_key", func(c *access.Client) { c.PublicKey = c.PublicKey[1:] }},
	} {
		client := till()
		c.spoil(&client)
		refusal, refused := fault.As(client.Check())
		require.True(t, refused, c.field)
		assert.Equal(t, c.field, refusal.Field)
	}
}

func TestAKeyThatAnyoneCouldSignForIsRefused(t *testing.T) {
	key, err := access.ParsePublicKey(" " + base64.StdEncoding.EncodeToString(till().PublicKey) + "\n")
	require.NoError(t, err)
	assert.Equal(t, till().PublicKey, key)
	_, err = access.ParsePublicKey("not base64")
	require.ErrorContains(t, err, "32 bytes")

	// The points with y = 0, 1 and -1.
	for _, weak := range []string{strings.Repeat("00", 32), "01" + strings.Repeat("00", 31), "ec" + strings.Repeat("ff", 30) + "7f"} {
		point, err := hex.DecodeString(weak)
		require.NoError(t, err)
		_, err = access.ParsePublicKey(base64.StdEncoding.EncodeToString(point))
		assert.ErrorContains(t, err, "Anyone could sign", weak)
	}
}

func TestAClientsSealCoversAllThatGivesItPower(t *testing.T) {
	for name, change := range map[string]func(*access.Client){
		"id":          func(c *access.Client) { c.ID = "other" },
		"institution": func(c *access.Client) { c.Institution++ },
		"key":         func(c *access.Client) { c.PublicKey = make([]byte, 32) },
		"scopes":      func(c *access.Client) { c.May = append(c.May, "payouts") },
		"rate":        func(c *access.Client) { c.RateLimit++ },
		"revocation":  func(c *access.Client) { c.RevokedAt = &signedAt },
	} {
		client := till()
		change(&client)
		assert.NotEqual(t, till().Content(), client.Content(), name)
	}
}
