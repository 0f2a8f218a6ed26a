package access

import (
	"crypto/ecdh"
	"crypto/ed25519"
	"encoding/base64"
	"math/big"
	"slices"
	"strings"

	"bursar/domain/fault"
)

var errNoKey = fault.Invalid("invalid_public_key", "A public key must be the 32 bytes of an Ed25519 key, in base64.").On("public_key")

// ParsePublicKey reads a key in base64.
func ParsePublicKey(text string) (ed25519.PublicKey, error) {
	key, err := base64.StdEncoding.DecodeString(strings.TrimSpace(text))
	if err != nil {
		return nil, errNoKey
	}
	return key, checkPublicKey(key)
}

func checkPublicKey(key ed25519.PublicKey) error {
	if len(key) != ed25519.PublicKeySize {
		return errNoKey
	}
	if hasSmallOrder(key) {
		return fault.Invalid("invalid_public_key", "Anyone could sign for this key. Make a real one with “bursar client keygen”.").On("public_key")
	}
	return nil
}

// hasSmallOrder finds the few keys, such as a placeholder of zeros, that need no
// secret to sign for. crypto/ed25519 accepts them, but X25519 refuses the same
// points on its own curve, where u = (1 + y) / (1 - y).
func hasSmallOrder(key ed25519.PublicKey) bool {
	one := big.NewInt(1)
	prime := new(big.Int).Sub(new(big.Int).Lsh(one, 255), big.NewInt(19))
	encoded := slices.Clone(key)
	slices.Reverse(encoded)
	y := new(big.Int).SetBytes(encoded)
	y.SetBit(y, 255, 0) // the sign of x

	u := new(big.Int).ModInverse(new(big.Int).Sub(one, y), prime)
	if u == nil {
		return true
	}
	u.Mul(u, y.Add(y, one)).Mod(u, prime).FillBytes(encoded)
	slices.Reverse(encoded)

	// Both take any 32 bytes.
	point, _ := ecdh.X25519().NewPublicKey(encoded)
	scalar, _ := ecdh.X25519().NewPrivateKey(make([]byte, len(encoded)))
	_, err := scalar.ECDH(point)
	return err != nil
}
