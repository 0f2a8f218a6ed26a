// Package seal makes and checks the keyed seals on stored records. The keys
// live outside the database, so whoever can edit a row cannot seal it again.
package seal

import (
	"crypto/ed25519"
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"hash"
	"log/slog"
	"slices"
	"sync"

	"bursar/domain/ref"
)

const (
	keyBytes = 32
	macBytes = 16
	// A seal's first byte is its key's position.
	sealBytes      = 1 + macBytes
	maxSealingKeys = 256
)

// CodeBroken is the code of a refusal to use a record whose seal does not fit.
const CodeBroken = "broken_seal"

// Keyring holds an installation's secrets. It is safe for concurrent use.
type Keyring struct {
	secrets secrets
	naming  *mac
	sealing []*mac
	blind   bool
}

// secrets is the key file's format.
type secrets struct {
	Naming  []byte   `json:"naming"`  // derives IDs, so it never changes
	Sealing [][]byte `json:"sealing"` // the last one seals
	Signing []byte   `json:"signing"` // Ed25519 seed, for checkpoints
	// Retired has, for each rotation that retired keys, how many were retired from then on.
	Retired []int `json:"retired,omitempty"`
}

// Generate makes the keys of a new installation.
func Generate() *Keyring {
	return newKeyring(secrets{Naming: randomKey(), Sealing: [][]byte{randomKey()}, Signing: randomKey()})
}

// Blind returns a keyring that takes every seal on trust, for an auditor who has
// no secrets and checks hashes and signed checkpoints in their place. The database
// refuses its writes.
func Blind() *Keyring { return &Keyring{naming: newMAC(nil), blind: true} }

// IsBlind reports whether the keyring came from Blind.
func (k *Keyring) IsBlind() bool { return k.blind }

// SealingKeys counts the keys, which grows with each rotation.
func (k *Keyring) SealingKeys() int { return len(k.sealing) }

// Parse reads what Export wrote.
func Parse(file []byte) (*Keyring, error) {
	var stored secrets
	// The decoder's own error may quote key material.
	if json.Unmarshal(file, &stored) != nil {
		return nil, errors.New("the key file is damaged: it is not valid JSON")
	}
	wrongSize := func(key []byte) bool { return len(key) != keyBytes }
	if wrongSize(stored.Naming) || wrongSize(stored.Signing) || slices.ContainsFunc(stored.Sealing, wrongSize) ||
		len(stored.Sealing) == 0 || len(stored.Sealing) > maxSealingKeys {
		return nil, errors.New("the key file is damaged: a key is missing or has the wrong length")
	}
	if slices.ContainsFunc(stored.Retired, func(retired int) bool { return retired < 0 || retired >= len(stored.Sealing) }) {
		return nil, errors.New("the key file is damaged: it retires a key that is not an old one")
	}
	return newKeyring(stored), nil
}

// Export returns the secrets for the key file.
func (k *Keyring) Export() ([]byte, error) { return json.MarshalIndent(k.secrets, "", "  ") }

// Seal returns the seal of the content under the newest key.
func (k *Keyring) Seal(content Content) []byte {
	newest := len(k.sealing) - 1
	return k.sealing[newest].sum([]byte{byte(newest)}, content)[:sealBytes]
}

// Check reports whether seal is the content's, and a key that is not retired vouches for it.
func (k *Keyring) Check(content Content, seal []byte) bool {
	return k.blind || k.inForce(seal) && k.fits(content, seal[:sealBytes])
}

func (k *Keyring) fits(content Content, seal []byte) bool {
	return int(seal[0]) < len(k.sealing) && hmac.Equal(k.sealing[seal[0]].sum(nil, content)[:macBytes], seal[1:])
}

// ID derives an identifier from its parts. The same parts give the same ID for
// the life of the installation, even in a database restored from backup.
func (k *Keyring) ID(parts ...string) ref.ID {
	content := Of("id/1")
	for _, part := range parts {
		content = content.Text(part)
	}
	return ref.ID(k.naming.sum(nil, content))
}

// Secret derives 32 bytes for one purpose, such as a secret URL.
func (k *Keyring) Secret(purpose string) []byte {
	return k.naming.sum(nil, Of("secret/1").Text(purpose))
}

// Fingerprint names the installation's keys without giving them away.
func (k *Keyring) Fingerprint() string { return hex.EncodeToString(k.Secret("fingerprint")[:8]) }

// SigningKey returns the key that signs checkpoints and closed days.
func (k *Keyring) SigningKey() ed25519.PrivateKey { return ed25519.NewKeyFromSeed(k.secrets.Signing) }

// String keeps the secrets out of anything printed.
func (k *Keyring) String() string { return "keyring " + k.Fingerprint() }

// LogValue keeps the secrets out of logs.
func (k *Keyring) LogValue() slog.Value { return slog.StringValue(k.String()) }

func newKeyring(stored secrets) *Keyring {
	keyring := &Keyring{secrets: stored, naming: newMAC(stored.Naming)}
	for _, key := range stored.Sealing {
		keyring.sealing = append(keyring.sealing, newMAC(key))
	}
	return keyring
}

func randomKey() []byte {
	key := make([]byte, keyBytes)
	rand.Read(key)
	return key
}

// mac reuses keyed hashers, since keying one costs as much as using it.
type mac struct{ hashers sync.Pool }

func newMAC(key []byte) *mac {
	return &mac{hashers: sync.Pool{New: func() any { return hmac.New(sha256.New, key) }}}
}

func (m *mac) sum(prefix []byte, content Content) []byte {
	hasher, _ := m.hashers.Get().(hash.Hash)
	defer m.hashers.Put(hasher)
	hasher.Reset()
	hasher.Write(content)
	return hasher.Sum(prefix)
}
