package ledgerdb

import (
	"strings"

	"bursar/domain/ledger"
)

// Conditions on a transaction t. They spell the states out, where a parameter would keep a prepared
// statement from using the index of unfinished transactions.
var (
	InTransitSQL  = stateIn(ledger.State.InTransit)
	WithBankSQL   = stateIn(ledger.State.WithBank)
	UnfinishedSQL = stateIn(ledger.State.Unfinished)
)

// PaidAfterAllSQL selects the payouts, aliased p, that failed or came back and have since proved to be paid.
const PaidAfterAllSQL = `select p.id from payouts p where p.return_id is not null and not exists (select from transactions where id = p.return_id)`

// Of a transaction t, OutcomeSQL is ledger.Transaction.Outcome, and UnpaidSQL is its Unpaid.
const (
	OutcomeSQL = `case when t.id in (` + PaidAfterAllSQL + `) then 'success' else t.state end`
	UnpaidSQL  = `(t.state in ('failed', 'reversed') and t.id not in (` + PaidAfterAllSQL + `))`
)

func stateIn(holds func(ledger.State) bool) string {
	var quoted []string
	for _, state := range ledger.StatesThat(holds) {
		quoted = append(quoted, "'"+string(state)+"'")
	}
	return "t.state in (" + strings.Join(quoted, ", ") + ")"
}
