package access

import (
	"crypto/ed25519"
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"regexp"
	"strconv"
	"time"

	"bursar/domain/fault"
)

const (
	// MaxSkew is how far a request's timestamp may be from the server's clock, either way.
	MaxSkew = 5 * time.Minute
	// NonceLife is how long after its timestamp a nonce is kept. It outlasts MaxSkew,
	// so that a server whose clock is behind still finds it.
	NonceLife = 3 * MaxSkew
)

// The refusals of a request that is not believed.
var (
	// ErrSignature is also the answer to an unknown client, so that ids cannot be tried out.
	ErrSignature = fault.Unauthenticated("invalid_signature", "The signature is not this client’s for this request.")
	ErrRevoked   = fault.Unauthenticated("client_revoked", "This client has been revoked.")
	ErrReplayed  = fault.Unauthenticated("nonce_reused", "This nonce has been used. Sign every request afresh, retries too.")
)

var (
	timestampPattern = regexp.MustCompile(`^[0-9]{1,15}$`)
	noncePattern     = regexp.MustCompile(`^[A-Za-z0-9_-]{16,64}$`)
)

// Proof is what a request's headers say about who sent it.
type Proof struct {
	Client   string
	Nonce    string
	SignedAt time.Time

	timestamp string // as it was signed
	signature []byte
}

// ParseProof reads the four headers.
func ParseProof(header func(name string) string) (Proof, error) {
	proof := Proof{Client: header("Bursar-Client"), Nonce: header("Bursar-Nonce"), timestamp: header("Bursar-Timestamp")}
	signature, err := base64.StdEncoding.DecodeString(header("Bursar-Signature"))
	switch {
	case !clientIDPattern.MatchString(proof.Client):
		return Proof{}, fault.Unauthenticated("invalid_headers", "Send Bursar-Client once, with the client’s id.")
	case !timestampPattern.MatchString(proof.timestamp):
		return Proof{}, fault.Unauthenticated("invalid_headers", "Send Bursar-Timestamp once, in whole Unix seconds.")
	case !noncePattern.MatchString(proof.Nonce):
		return Proof{}, fault.Unauthenticated("invalid_headers", "Send Bursar-Nonce once, as 16 to 64 letters, digits, - and _.")
	case err != nil || len(signature) != ed25519.SignatureSize:
		return Proof{}, fault.Unauthenticated("invalid_headers", "Send Bursar-Signature once, as 64 bytes in base64.")
	}
	seconds, err := strconv.ParseInt(proof.timestamp, 10, 64)
	if err != nil {
		return Proof{}, err
	}
	proof.SignedAt, proof.signature = time.Unix(seconds, 0), signature
	return proof, nil
}

// Headers returns the timestamp and the signature as they were sent.
func (p Proof) Headers() (timestamp, signature string) {
	return p.timestamp, base64.StdEncoding.EncodeToString(p.signature)
}

// SignedRequest is the rest of what a signature covers.
type SignedRequest struct {
	Method string
	Target string // the path with its query, as sent
	Body   []byte
}

// Admit refuses a request unless the client signed it, lately, and is still trusted.
// Whether its nonce is new is for the database to say.
func (c Client) Admit(request SignedRequest, proof Proof, now time.Time) error {
	signed := fmt.Appendf(nil, "%s\n%s\n%s\n%s\n%x", request.Method, request.Target, proof.timestamp, proof.Nonce, sha256.Sum256(request.Body))
	switch {
	case !ed25519.Verify(c.PublicKey, signed, proof.signature):
		return ErrSignature
	case c.Revoked():
		return ErrRevoked
	case now.Truncate(time.Second).Sub(proof.SignedAt).Abs() > MaxSkew:
		return fault.Unauthenticated("stale_timestamp", "The timestamp is over five minutes from the server’s clock, which is at {0}.", now.Unix())
	}
	return nil
}
