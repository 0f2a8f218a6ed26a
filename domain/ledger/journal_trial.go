package ledger

import (
	"bursar/domain/money"
	"bursar/domain/phrase"
)

// TrialRow is one head of a trial balance. Its balances have debits above zero.
type TrialRow struct {
	Head                            Head
	Opening, Debit, Credit, Closing money.Amount
}

// TrialBalance is a trial balance.
type TrialBalance []TrialRow

// NewTrialBalance sets a period's lines between the balances at its two ends, which must
// not have been worked out from those lines. Heads with nothing to show are left out.
func NewTrialBalance(opening HeadBalances, lines []JournalLine, closing HeadBalances) (trial TrialBalance) {
	for _, head := range Heads {
		row := TrialRow{Head: head, Opening: opening[head], Closing: closing[head]}
		for _, line := range lines {
			if line.Head == head {
				row.Debit, row.Credit = row.Debit+line.Debit, row.Credit+line.Credit
			}
		}
		if row != (TrialRow{Head: head}) {
			trial = append(trial, row)
		}
	}
	return trial
}

// Faults says where it does not balance.
func (t TrialBalance) Faults() (faults []phrase.Message) {
	var total TrialRow
	for _, row := range t {
		total.Opening, total.Closing = total.Opening+row.Opening, total.Closing+row.Closing
		total.Debit, total.Credit = total.Debit+row.Debit, total.Credit+row.Credit
		if off := row.Closing - (row.Opening + row.Debit - row.Credit); off != 0 {
			faults = append(faults, phrase.Say("{0}: the closing balance is {1} away from the opening balance plus the entries.", row.Head, off.Abs()))
		}
	}
	if total.Opening != 0 {
		faults = append(faults, phrase.Say("The opening debits and credits differ by {0}.", total.Opening.Abs()))
	}
	if total.Debit != total.Credit {
		faults = append(faults, phrase.Say("The period’s debits and credits differ by {0}.", (total.Debit-total.Credit).Abs()))
	}
	if total.Closing != 0 {
		faults = append(faults, phrase.Say("The closing debits and credits differ by {0}.", total.Closing.Abs()))
	}
	return faults
}
