package reconcile

import (
	"cmp"
	"strconv"
	"time"

	"bursar/domain/discrepancy"
	"bursar/domain/ledger"
	"bursar/domain/money"
	"bursar/domain/phrase"
	"bursar/domain/settings"
)

// confirmGraceDays come on top of the days after which a statement is overdue.
const confirmGraceDays = 2

// ConfirmWithin is how long after a line was first seen a figure of the bank's must include it.
func ConfirmWithin(rules settings.Settings) time.Duration {
	return time.Duration(cmp.Or(rules.StatementDays, defaultStatementDays)+confirmGraceDays) * 24 * time.Hour
}

// LaterLines returns the ids of the posted lines that the bank's figure does not include.
func (b Books) LaterLines() (ids []int64) {
	for _, item := range b.Transit {
		if item.Line != 0 {
			ids = append(ids, item.Line)
		}
	}
	return ids
}

// Unconfirmed sums up the posted lines that have waited too long for a figure.
type Unconfirmed struct {
	Lines           int
	Credits, Debits money.Amount
	First           int64 // the lowest id
}

// IsUnconfirmed reports whether the finding is about such lines.
func IsUnconfirmed(f discrepancy.Finding) bool { return f.Kind == discrepancy.Unconfirmed }

// Findings returns one finding for all the lines, or none.
func (u Unconfirmed) Findings(bank ledger.BankAccountID, figure Figure) []discrepancy.Finding {
	if u.Lines == 0 {
		return nil
	}
	return []discrepancy.Finding{{
		Key:     discrepancy.Key{BankAccount: bank, Kind: discrepancy.Unconfirmed, Cause: "unconfirmed:" + strconv.FormatInt(u.First, 10)},
		Amount:  u.Credits - u.Debits,
		Summary: phrase.Say("We have posted {0|line|lines} that no balance from the bank bears out. Its last one is of {1}.", u.Lines, figure.Day),
		Evidence: []phrase.Fact{
			phrase.Is("Money in", u.Credits), phrase.Is("Money out", u.Debits), phrase.Is("Bank balance", figure.Balance),
		},
	}}
}
