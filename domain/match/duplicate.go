package match

import (
	"bursar/domain/calendar"
	"bursar/domain/payout"
	"bursar/domain/statement"
)

// MayHavePaid reports whether a line that nothing explains may be a payment of a payout that has not
// been sent. oldUntil is the last day on which the old system paid for the payer, if it ever did: up
// to then the amount is enough, where the bank shows no payee.
func MayHavePaid(line statement.Stored, p payout.Payout, oldUntil calendar.Day) bool {
	if line.BankAccount != p.BankAccount || line.Amount != -p.Amount {
		return false
	}
	agreed := newParty(line.Name, line.Account).compare(newParty(p.Payee.Name, p.Payee.Account))
	return agreed == agrees || agreed == silent && oldUntil != 0 && line.BookedOn <= oldUntil+tieDays
}
