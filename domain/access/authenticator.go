package access

import (
	"crypto/aes"
	"crypto/cipher"
	"encoding/base32"
	"net/url"
	"strings"
	"time"

	"github.com/pquerna/otp/hotp"
	"golang.org/x/text/width"
)

const (
	// AuthenticatorBytes is the length of a secret.
	AuthenticatorBytes = 20
	stepSeconds        = 30
	issuer             = "Bursar"
)

// Authenticator is what an app shares with Bursar.
type Authenticator []byte

// Typed returns the secret as it is typed into an app.
func (s Authenticator) Typed() string { return base32.StdEncoding.EncodeToString(s) }

// Address returns what an app reads from a QR code.
func (s Authenticator) Address(login string) string {
	query := url.Values{"secret": {s.Typed()}, "issuer": {issuer}}
	return (&url.URL{Scheme: "otpauth", Host: "totp", Path: "/" + issuer + ":" + login, RawQuery: query.Encode()}).String()
}

// Accept returns the step of a code that is right now, give or take one step. A code
// of the step last used, or of an earlier one, is refused.
func (s Authenticator) Accept(code string, now time.Time, lastUsed int64) (step int64, ok bool) {
	code = strings.Join(strings.Fields(width.Fold.String(code)), "")
	current := now.Unix() / stepSeconds
	for step = current + 1; step >= current-1 && step > lastUsed; step-- {
		if hotp.Validate(code, uint64(step), s.Typed()) {
			return step, true
		}
	}
	return 0, false
}

// Encrypt returns the secret as it is stored. It decrypts for this login alone.
func (s Authenticator) Encrypt(key []byte, login string) ([]byte, error) {
	box, err := newBox(key)
	if err != nil {
		return nil, err
	}
	return box.Seal(nil, nil, s, []byte(login)), nil
}

// DecryptAuthenticator undoes Encrypt.
func DecryptAuthenticator(stored, key []byte, login string) (Authenticator, error) {
	box, err := newBox(key)
	if err != nil {
		return nil, err
	}
	return box.Open(nil, nil, stored, []byte(login))
}

func newBox(key []byte) (cipher.AEAD, error) {
	block, err := aes.NewCipher(key)
	if err != nil {
		return nil, err
	}
	return cipher.NewGCMWithRandomNonce(block)
}
