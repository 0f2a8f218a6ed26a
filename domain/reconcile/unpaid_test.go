package reconcile_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"bursar/domain/fault"
	"bursar/domain/ledger"
	"bursar/domain/reconcile"
	"bursar/domain/statement"
)

func TestOnlyADebitThatFarmSawBeforeLeavesAPayoutUnpaid(t *testing.T) {
	t.Parallel()
	p := sent("unknown", wang, ledger.Timeout).Payout
	p.Attempts[0].PreFingerprints = []string{"before", ""} // a null from Farm reads as ""
	gapless := statement.Coverage{Gapless: []statement.Period{{From: day, Through: day}}}

	for fingerprint, refusal := range map[string]string{"before": "", "after": "debit_seen", "": "debit_seen"} {
		line := debit(wang).Stored
		line.Fingerprint = fingerprint
		err := reconcile.ProveUnpaid(p, ledger.BankAccount{}, gapless, []statement.Stored{line}, time.UTC)
		require.Equal(t, refusal, fault.Code(err), "fingerprint %q", fingerprint)
	}
}
