package match

import (
	"bursar/domain/calendar"
	"bursar/domain/ledger"
	"bursar/domain/money"
	"bursar/domain/phrase"
	"bursar/domain/settings"
	"bursar/domain/statement"
)

// AccountMonth is one account's calendar month.
type AccountMonth struct {
	Account ledger.AccountID
	Start   calendar.Day
}

// DepositLimits are what a deposit must keep to. Each one counts against the caps of those that follow.
type DepositLimits struct {
	Settings settings.Settings
	Payers   *Payers
	// Received is what has been deposited, by value day, where a cap needs it.
	Received map[AccountMonth]money.Amount
}

// Objection says why the account cannot take the line as a deposit, if anything does.
func (d *DepositLimits) Objection(line *statement.Stored, to *ledger.Account) phrase.Message {
	switch s := &d.Settings; {
	case to.BankAccount != line.BankAccount:
		return phrase.Say("Account {0} is held at another bank account.", to.Number)
	case to.Status == ledger.Closed && line.Amount > to.Owed:
		return phrase.Say("Account {0} is closed.", to.Number)
	case s.RegisteredPayersOnly && !d.Payers.Allows(to.ID, &line.Line):
		return phrase.Say("The payer is not registered for account {0}.", to.Number)
	}
	return d.OverCap(to, line.Amount, line.BookedOn)
}

// OverCap names the cap that a deposit on a day would pass, if there is one.
func (d *DepositLimits) OverCap(to *ledger.Account, amount money.Amount, day calendar.Day) phrase.Message {
	over := func(limit *money.Amount, amount money.Amount) bool { return limit != nil && amount > *limit }
	switch s := &d.Settings; {
	case over(s.DepositCap, amount):
		return phrase.Say("It is over the cap of {0} for one deposit.", *s.DepositCap)
	case over(s.MonthlyDepositCap, d.Received[AccountMonth{to.ID, day.MonthStart()}]+amount):
		return phrase.Say("It would take account {0} over the cap of {1} in deposits a month.", to.Number, *s.MonthlyDepositCap)
	case over(s.BalanceCap, to.Book+amount):
		return phrase.Say("It would take the balance of account {0} over the cap of {1}.", to.Number, *s.BalanceCap)
	}
	return phrase.Message{}
}

// Count counts a deposit against the prisoner's caps.
func (d *DepositLimits) Count(line *statement.Stored, to *ledger.Account) {
	to.Book += line.Amount
	if d.Settings.MonthlyDepositCap != nil {
		d.Received[AccountMonth{to.ID, line.BookedOn.MonthStart()}] += line.Amount
	}
}
