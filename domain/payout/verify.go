package payout

import (
	"cmp"
	"fmt"
	"time"

	"bursar/domain/money"
)

// MaxVerifications is how many are tried by themselves before a discrepancy opens.
const MaxVerifications = 3

const defaultWindow = 15

// Verification returns the order that checks a transfer against the bank's
// lines, with the transfer's fields as Farm sent them back. Where Farm left out
// the snapshot, the order says that it is degraded rather than make one up.
func Verification(transfer Order, result TransferResult, sentAt time.Time) Order {
	snapshot := result.Snapshot
	if snapshot.NotBefore == "" {
		snapshot.NotBefore, snapshot.Degraded = sentAt.UTC().Format(time.RFC3339), true
	}
	if snapshot.PreFingerprints == nil {
		snapshot.PreFingerprints, snapshot.Degraded = []string{}, true
	}
	if snapshot.SnapshotLimit == 0 && snapshot.VerifyLimit == 0 {
		snapshot.SnapshotLimit = defaultWindow
	}
	order := transfer
	order.Type, order.Key, order.Snapshot = Verify, "", &snapshot
	order.ToBank = cmp.Or(result.ToBank, transfer.ToBank)
	order.ToAccount = cmp.Or(result.ToAccount, transfer.ToAccount)
	order.Account = cmp.Or(result.Account, transfer.Account)
	if amount, err := money.ParsePositive(result.Amount); err == nil {
		order.Amount = amount
	}
	return order
}

// VerificationKey returns the key of a transfer's nth verification. Each has its
// own, since Farm would only replay the last one's answer.
func VerificationKey(transferKey string, number int) string {
	return fmt.Sprintf("%s.verify-%d", transferKey, number)
}

// Confirms reports whether a verification found that very transfer in the
// bank's lines.
func Confirms(transfer Order, currency string, task Task) bool {
	result := task.Transfer
	return task.State == Succeeded && !task.Garbled && len(task.Errors) == 0 &&
		result.LedgerVerified && !result.Partial && !result.Snapshot.Degraded &&
		echoDiffers(transfer, currency, result).IsZero()
}
