package day

import (
	"cmp"
	"slices"

	"bursar/domain/ledger"
	"bursar/domain/money"
)

// Correction is what a day takes in because an account was restarted, on that day or since.
// Damaged entries stay as they were found, so they neither balance nor lead to the
// account's balance. The day of the restart makes up the difference, and until then
// the bank's head carries what does not balance.
type Correction struct {
	// Restored is what each account that was restarted on the day holds beyond its entries.
	Restored []Balance `json:"restored"`
}

// Restore notes that an account holds own at the end of the day, which it began with before.
func (c *Correction) Restore(own Balance, before ledger.Balances, posted Activity) {
	if at, found := posted.find(own.Account); found {
		before = before.Plus(posted.Changes[at].Balances)
	}
	own.Balances = own.Minus(before)
	if own.Balances != (ledger.Balances{}) {
		c.Restored = append(c.Restored, own)
	}
}

func (a Activity) find(account ledger.AccountID) (at int, found bool) {
	return slices.BinarySearchFunc(a.Changes, account, func(b Balance, id ledger.AccountID) int { return cmp.Compare(b.Account, id) })
}

// Corrected returns the day's activity with the correction, unless there is nothing to make good.
func (a Activity) Corrected(correction Correction) Activity {
	a.Changes, a.Lines = slices.Clone(a.Changes), slices.Clone(a.Lines)
	for _, restored := range correction.Restored {
		if at, found := a.find(restored.Account); found {
			a.Changes[at].Balances = a.Changes[at].Plus(restored.Balances)
		} else {
			a.Changes = slices.Insert(a.Changes, at, restored)
		}
		a.Lines = append(a.Lines, ledger.PostedSum{
			Kind: ledger.KindCorrection, Account: restored.Kind, Book: ledger.FlowOf(restored.Book), InTransit: ledger.FlowOf(restored.InTransit),
		}.Lines()...)
	}
	var short money.Amount
	for _, line := range a.Lines {
		short += line.Credit - line.Debit
	}
	if short != 0 || len(correction.Restored) > 0 {
		a.Lines, a.Correction = append(a.Lines, ledger.PostedSum{Kind: ledger.KindCorrection, Bank: ledger.FlowOf(short)}.Lines()...), &correction
	}
	return a
}
