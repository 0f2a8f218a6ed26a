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

func stateIn(holds func(ledger.State) bool) string {
	var quoted []string
	for _, state := range ledger.StatesThat(holds) {
		quoted = append(quoted, "'"+string(state)+"'")
	}
	return "t.state in (" + strings.Join(quoted, ", ") + ")"
}
