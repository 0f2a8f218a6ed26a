package reconcile

import (
	"slices"

	"bursar/domain/fault"
	"bursar/domain/ledger"
	"bursar/domain/phrase"
	"bursar/domain/prisoner"
	"bursar/domain/ref"
)

// bookCount brings the cash box to what was counted. The general ledger stays as it is.
func (c Case) bookCount(id ref.ID, choice Choice, house ledger.Account, details ledger.Details) ([]ledger.Order, error) {
	if prisoner.CountCause(c.Box) != c.Cause {
		return nil, fault.Conflict("stale", "Cash has gone into or out of the box since this count. Count it again first.")
	}
	if err := c.checkNotHanded(choice); err != nil {
		return nil, err
	}
	order := ledger.Transfer{ID: id, Kind: ledger.KindAdjustment, From: c.Box.ID, To: house.ID, Amount: c.Amount.Abs(), Details: details}
	if c.Amount < 0 {
		order.From, order.To = order.To, order.From
	}
	return []ledger.Order{order}, nil
}

// checkNotHanded refuses a short count that may be a handover. Once that is booked as lost, the cash can be paid again.
func (c Case) checkNotHanded(choice Choice) error {
	for _, one := range c.Outstanding {
		if !slices.Contains(choice.NotHanded, one.Settlement.ID) {
			return fault.Invalid("cash_outstanding",
				"{0} in cash for {1} is not recorded as handed over. If it was, record that and count again. If not, the request must say so.",
				one.Amount, one.Prisoner.Title()).On("not_handed")
		}
	}
	return nil
}

// NotHandedWarnings tell the reviewer what booking a short count vouches for.
func (c Case) NotHandedWarnings() (warnings []phrase.Message) {
	for _, one := range c.Outstanding {
		warnings = append(warnings, one.Denial())
	}
	return warnings
}
