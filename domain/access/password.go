package access

import (
	"crypto/rand"
	"crypto/subtle"
	"encoding/base64"
	"fmt"
	"strings"
	"unicode/utf8"

	"golang.org/x/crypto/argon2"
	"golang.org/x/text/unicode/norm"

	"bursar/domain/fault"
)

// The limits of a password, in characters.
const (
	MinPasswordLength = 8
	MaxPasswordLength = 200
)

const (
	memoryKiB = 19 * 1024
	passes    = 2
	threads   = 1
	saltBytes = 16
	keyBytes  = 32
)

var (
	hashPrefix = fmt.Sprintf("$argon2id$v=%d$m=%d,t=%d,p=%d$", argon2.Version, memoryKiB, passes, threads)
	// hashSlots bounds the memory that a crowd of sign-ins can take.
	hashSlots = make(chan struct{}, 4)
)

// HashPassword returns what is stored for a new password, in the PHC string format.
func HashPassword(password string) (string, error) {
	if utf8.RuneCountInString(password) < MinPasswordLength {
		return "", fault.Invalid("weak_password", "A password needs at least {0} characters.", MinPasswordLength).On("password")
	}
	if err := fault.RequireText("password", password, MaxPasswordLength); err != nil {
		return "", err
	}
	salt := make([]byte, saltBytes)
	_, _ = rand.Read(salt) // it never fails
	return hashWithSalt(password, salt), nil
}

// PasswordMatches reports whether the hash is of this password. It takes as long for an
// empty hash, so that an unknown login cannot be told from a wrong password.
func PasswordMatches(hash, password string) bool {
	encodedSalt, _, _ := strings.Cut(strings.TrimPrefix(hash, hashPrefix), "$")
	salt, _ := base64.RawStdEncoding.DecodeString(encodedSalt) // a damaged salt matches nothing
	return subtle.ConstantTimeCompare([]byte(hashWithSalt(password, salt)), []byte(hash)) == 1
}

func hashWithSalt(password string, salt []byte) string {
	hashSlots <- struct{}{}
	defer func() { <-hashSlots }()
	// An input method may type the same password in full-width characters.
	key := argon2.IDKey([]byte(norm.NFKC.String(password)), salt, passes, memoryKiB, threads, keyBytes)
	return hashPrefix + base64.RawStdEncoding.EncodeToString(salt) + "$" + base64.RawStdEncoding.EncodeToString(key)
}
