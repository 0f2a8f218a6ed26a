package intake

import (
	"bursar/domain/fault"
	"bursar/domain/ledger"
	"bursar/domain/ref"
	"bursar/domain/statement"
)

// TakeBack returns what undoes a line that the bank has withdrawn, given the transactions that were
// posted for it. It is booked as the bank's own reversal would be, so what has been spent becomes a debt.
func TakeBack(line statement.Stored, posted []ledger.Transaction, ids func(purpose string, parts ...string) ref.ID) ([]ledger.Order, []statement.Link, error) {
	if line.Status == statement.Unexplained {
		return nil, nil, nil
	}
	for _, t := range posted {
		if (line.Status == statement.AsDeposit || line.Status == statement.InSuspense) && t.Kind == ledger.KindDeposit && t.CheckReversible() == nil {
			id := ids("withdrawn line", line.Key.String())
			order := ledger.Reverse{ID: id, Original: t.ID, Returned: t.Amount, Details: line.Details()}
			return []ledger.Order{order}, []statement.Link{{Transaction: id, Amount: -line.Amount}}, nil
		}
	}
	return nil, nil, fault.Conflict("line_booked", "The line is booked as “{0}”. Undo that first.", line.Status)
}
