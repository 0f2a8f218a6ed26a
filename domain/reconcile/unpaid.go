package reconcile

import (
	"slices"
	"time"

	"bursar/domain/fault"
	"bursar/domain/ledger"
	"bursar/domain/payout"
	"bursar/domain/statement"
)

// ProveUnpaid refuses unless gapless statements cover the days on which the bank could
// have paid, and show no such debit. The debits are those of the payout's amount, from
// the first of those days on, that no other payout explains.
func ProveUnpaid(p payout.Payout, bank ledger.BankAccount, coverage statement.Coverage, debits []statement.Stored, zone *time.Location) error {
	from, through := p.DaysInDoubt(zone)
	if !coverage.Covers(max(from, bank.OpeningDate+1), through) {
		return fault.Conflict("statement_needed", "First import statements that cover {0} to {1} in full, without a gap.", from, through)
	}
	for _, line := range debits {
		// A line from a file has no fingerprint, and Farm’s list may hold a blank.
		if line.Fingerprint == "" || !slices.Contains(p.Current().PreFingerprints, line.Fingerprint) {
			return fault.Conflict("debit_seen", "The statement shows a debit of {0} on {1} that no other payout explains. It may be this one.",
				p.Amount, line.BookedOn)
		}
	}
	return nil
}
