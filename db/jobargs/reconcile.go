package jobargs

import (
	"time"

	"bursar/domain/access"
	"bursar/domain/ledger"
)

// Reconcile asks for a run of a bank account, if one is still due.
type Reconcile struct {
	Institution access.InstitutionID `json:"institution"`
	BankAccount ledger.BankAccountID `json:"bank_account"`
	// EvidenceAt is when a record was added that waiting lines may be. It makes a run due if none has begun since.
	EvidenceAt time.Time `json:"evidence_at,omitzero"`
}

// Kind names the job.
func (Reconcile) Kind() string { return "reconcile" }
