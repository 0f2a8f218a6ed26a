package match

import (
	"strings"

	"bursar/domain/ledger"
	"bursar/domain/ref"
)

// RecordKey returns the key of the candidate for a payout or an expected receipt.
func RecordKey(kind Kind, id ref.ID) string { return key(kind, id.String()) }

// RecordOfKey reads what RecordKey wrote. The id is zero for any other key.
func RecordOfKey(key string) (Kind, ref.ID) {
	kind, name, _ := strings.Cut(key, ":")
	id, _ := ref.Parse(name)
	return Kind(kind), id
}

// Share returns how a request names a candidate that IsAccount. It takes whatever is left.
func (c *Candidate) Share() Share {
	if c.account.Kind == ledger.Prisoner {
		return Share{Prisoner: c.account.Number, Labour: c.labour}
	}
	return Share{House: c.account.Kind}
}
