package access

import (
	"cmp"
	"crypto/ed25519"
	"regexp"
	"time"

	"bursar/domain/fault"
	"bursar/domain/seal"
)

// Requests a second, for one client at one server.
const (
	DefaultRateLimit = 500
	MaxRateLimit     = 100_000
)

var clientIDPattern = regexp.MustCompile(`^[\p{L}\p{N}_-]{1,64}$`)

// Client is a program that signs its requests. Its ID is unique in the installation.
type Client struct {
	ID          string
	Institution InstitutionID
	PublicKey   ed25519.PublicKey
	May         []Scope
	RateLimit   int
	AddedAt     time.Time
	RevokedAt   *time.Time
	Seal        []byte
	// Versions is what the audit trail says of the record's versions.
	Versions []string
}

// Actor is who the client's requests act as.
func (c Client) Actor() Actor { return ClientActor(c.Institution, c.ID, c.May) }

// Revoked reports whether the client has been shut out for good.
func (c Client) Revoked() bool { return c.RevokedAt != nil }

// Content is what the client's seal covers.
func (c Client) Content() seal.Content {
	content := seal.Of("client/1").Text(c.ID).Int(int64(c.Institution)).Bytes(c.PublicKey).Int(int64(c.RateLimit)).Bool(c.Revoked())
	for _, scope := range c.May {
		content = content.Text(string(scope))
	}
	return content
}

// Check refuses a client that cannot be stored.
func (c Client) Check() error {
	switch {
	case !clientIDPattern.MatchString(c.ID):
		return fault.Invalid("invalid_client", "A client’s id is up to 64 letters, digits, - and _.").On("id")
	case len(c.May) == 0:
		return fault.Invalid("invalid_scope", "Say what the client may do.").On("may")
	case c.RateLimit < 1 || c.RateLimit > MaxRateLimit:
		return fault.Invalid("invalid_rate_limit", "The rate limit must be from 1 to {0} requests a second.", MaxRateLimit).On("rate_limit")
	}
	err := checkPublicKey(c.PublicKey)
	for _, scope := range c.May {
		_, unknown := ParseScope(string(scope))
		err = cmp.Or(err, fault.On("may", unknown))
	}
	return err
}
