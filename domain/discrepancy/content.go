package discrepancy

import (
	"strings"

	"bursar/domain/seal"
)

// Content is what the seal covers: what was found, and whether it is settled. The
// words and the owner are left to the audit trail.
func (d Discrepancy) Content() seal.Content {
	return seal.Of("discrepancy/1").Int(int64(d.BankAccount)).Text(string(d.Kind)).Text(d.Cause).
		Int(int64(d.Amount)).Int(int64(d.Unbooked)).Int(int64(d.Account)).ID(d.Transaction).Int(d.Line).
		Text(strings.Join(d.Candidates, " ")).Bool(d.IsOpen()).Bool(d.Ruled)
}
