package jobargs

import (
	"bursar/domain/access"
	"bursar/domain/ledger"
)

// Reconcile asks for a run of a bank account, if one is still due.
type Reconcile struct {
	Institution access.InstitutionID `json:"institution"`
	BankAccount ledger.BankAccountID `json:"bank_account"`
}

// Kind names the job.
func (Reconcile) Kind() string { return "reconcile" }
