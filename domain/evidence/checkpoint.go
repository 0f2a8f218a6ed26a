package evidence

import (
	"bytes"
	"cmp"
	"crypto/ed25519"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"bursar/domain/ledger"
	"bursar/domain/seal"
)

// CheckpointFormat is the version of the file format.
const CheckpointFormat = 1

// These bound what must be read to know every account's mark: so many files, and so many marks for each account.
const (
	fullEvery = 200
	fullAfter = 4
	// fewMarks are read in no time, however few the accounts.
	fewMarks = 10_000
)

// Checkpoint is one file's content.
type Checkpoint struct {
	Format int       `json:"format"`
	No     int       `json:"no"`
	At     time.Time `json:"at"`
	// Previous is the SHA-256 of the file before it.
	Previous []byte `json:"previous"`
	// Fresh means that earlier checkpoints no longer describe this database: it is
	// the first, or the first after a restore that was accepted.
	Fresh bool `json:"fresh,omitempty"`
	// Full means that Accounts has every account, and not only those that changed.
	Full     bool          `json:"full,omitempty"`
	Accounts []ledger.Mark `json:"accounts"`
	Audit    AuditStretch  `json:"audit"`
}

// AuditStretch is the stretch of the audit trail since the checkpoint before.
type AuditStretch struct {
	After   int64 `json:"after"`
	Through int64 `json:"through"`
	// Chain is the hash of the records in the stretch, each linked to the one before.
	Chain []byte `json:"chain"`
	// Last is the hash of record Through alone.
	Last []byte `json:"last"`
	// Unsealed lists records whose seals were already broken.
	Unsealed []int64 `json:"unsealed,omitempty"`
}

const maxUnsealed = 100

// Next returns the empty stretch that follows.
func (a AuditStretch) Next() AuditStretch {
	return AuditStretch{After: a.Through, Through: a.Through, Last: a.Last}
}

// Add extends the stretch by a record.
func (a *AuditStretch) Add(id int64, record seal.Content, sealed bool) {
	a.Through, a.Last = id, record.Hash()
	a.Chain = seal.Of("trail/1").Bytes(a.Chain).Int(id).Bytes(a.Last).Hash()
	if !sealed && len(a.Unsealed) < maxUnsealed {
		a.Unsealed = append(a.Unsealed, id)
	}
}

type envelope struct {
	Checkpoint json.RawMessage `json:"checkpoint"`
	// Signature is Ed25519 over the bytes of Checkpoint as they stand in the file.
	Signature []byte `json:"signature"`
}

// Sign returns the checkpoint's file.
func (c Checkpoint) Sign(key ed25519.PrivateKey) ([]byte, error) {
	body, err := json.Marshal(c)
	if err != nil {
		return nil, err
	}
	return json.Marshal(envelope{Checkpoint: body, Signature: ed25519.Sign(key, body)})
}

// OpenCheckpoint reads a file and checks its signature.
func OpenCheckpoint(file []byte, key ed25519.PublicKey) (checkpoint Checkpoint, err error) {
	var signed envelope
	if json.Unmarshal(file, &signed) != nil || !ed25519.Verify(key, signed.Checkpoint, signed.Signature) {
		return checkpoint, errors.New("its signature does not fit the key")
	}
	if err := json.Unmarshal(signed.Checkpoint, &checkpoint); err != nil {
		return checkpoint, err
	}
	if checkpoint.Format > CheckpointFormat {
		return checkpoint, fmt.Errorf("it has format %d, of a later release", checkpoint.Format)
	}
	return checkpoint, nil
}

// CheckpointState is what a series of checkpoints comes to.
type CheckpointState struct {
	Last Checkpoint
	// Hash is that of Last's file.
	Hash  []byte
	Marks map[ledger.AccountID]ledger.Mark
	// applied counts the marks from the last full checkpoint on.
	applied int
}

// Apply adds the next checkpoint of the series.
func (s *CheckpointState) Apply(checkpoint Checkpoint, file []byte) {
	if s.Marks == nil || checkpoint.Full {
		s.Marks, s.applied = map[ledger.AccountID]ledger.Mark{}, 0
	}
	s.applied += len(checkpoint.Accounts)
	for _, mark := range checkpoint.Accounts {
		s.Marks[mark.Account] = mark
	}
	s.Last, s.Hash = checkpoint, seal.Content(file).Hash()
}

// Afresh returns the state with nothing known of the database, and the series going on.
func (s CheckpointState) Afresh() CheckpointState {
	return CheckpointState{Last: Checkpoint{No: s.Last.No}, Hash: s.Hash}
}

// Next returns the checkpoint that follows, and whether it says anything new. An
// account that is not among the sound ones keeps its last mark.
func (s CheckpointState) Next(now time.Time, sound []ledger.Mark, audit AuditStretch) (next Checkpoint, news bool) {
	next = Checkpoint{Format: CheckpointFormat, No: s.Last.No + 1, At: now.UTC(), Previous: s.Hash, Fresh: s.Marks == nil, Audit: audit}
	next.Full = next.Fresh || next.No%fullEvery == 0 || s.applied > max(fullAfter*len(s.Marks), fewMarks)

	marks := map[ledger.AccountID]ledger.Mark{}
	if next.Full {
		maps.Copy(marks, s.Marks)
	}
	for _, mark := range sound {
		if was, known := s.Marks[mark.Account]; !known || was.Restarts != mark.Restarts || !bytes.Equal(was.Head, mark.Head) {
			marks[mark.Account], news = mark, true
		}
	}
	next.Accounts = slices.SortedFunc(maps.Values(marks), func(x, y ledger.Mark) int { return cmp.Compare(x.Account, y.Account) })
	return next, news || audit.Through > audit.After
}
