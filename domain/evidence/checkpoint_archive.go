package evidence

import (
	"crypto/ed25519"
	"encoding/json"
	"errors"
	"time"

	"bursar/domain/seal"
)

// stretchRecords is about how many audit records one stretch of an Archived has.
const stretchRecords = 100_000

// Archived stands for the checkpoints that were moved away. It is signed, so files cannot be
// deleted under its cover. It needs no marks: the first file that stays has every account's.
type Archived struct {
	// First is the number of the full checkpoint at which the series goes on, and Hash is that of its file.
	First int       `json:"first"`
	Hash  []byte    `json:"hash"`
	At    time.Time `json:"at"`
	// Afresh lists those of them that followed an accepted restore.
	Afresh []int `json:"afresh,omitempty"`
	// Trail is what they signed of the audit trail, in fewer stretches.
	Trail []AuditStretch `json:"trail"`
}

// CanJoin reports whether a stretch may become part of the last one of the Trail. One that lists broken
// seals stays apart, so that the list is kept.
func (a Archived) CanJoin(next AuditStretch) bool {
	if len(a.Trail) == 0 || len(next.Unsealed) > 0 {
		return false
	}
	last := a.Trail[len(a.Trail)-1]
	return last.Through-last.After < stretchRecords
}

type archivedEnvelope struct {
	Archived  json.RawMessage `json:"archived"`
	Signature []byte          `json:"signature"`
}

// signedArchive keeps a checkpoint's signature from passing for this one.
func signedArchive(body []byte) []byte { return seal.Of("archived/1").Bytes(body) }

// Sign returns the record's file.
func (a Archived) Sign(key ed25519.PrivateKey) ([]byte, error) {
	body, err := json.Marshal(a)
	if err != nil {
		return nil, err
	}
	return json.Marshal(archivedEnvelope{Archived: body, Signature: ed25519.Sign(key, signedArchive(body))})
}

// OpenArchived reads such a file and checks its signature.
func OpenArchived(file []byte, key ed25519.PublicKey) (archived Archived, err error) {
	var signed archivedEnvelope
	if json.Unmarshal(file, &signed) != nil || !ed25519.Verify(key, signedArchive(signed.Archived), signed.Signature) {
		return archived, errors.New("its signature does not fit the key")
	}
	err = json.Unmarshal(signed.Archived, &archived)
	return archived, err
}
