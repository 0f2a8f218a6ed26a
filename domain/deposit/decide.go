package deposit

import (
	"slices"

	"bursar/domain/calendar"
	"bursar/domain/ledger"
	"bursar/domain/money"
	"bursar/domain/phrase"
	"bursar/domain/settings"
	"bursar/domain/statement"
)

// Month is one account's calendar month.
type Month struct {
	Account ledger.AccountID
	Start   calendar.Day
}

// Desk decides the lines of one bank account in turn, and counts each deposit
// against the caps of those that follow.
type Desk struct {
	Bank      ledger.BankAccount
	Settings  settings.Settings
	Rules     []Rule
	Directory *Directory
	Payers    map[ledger.AccountID][]Payer
	// Received is what has been deposited, by value day, where a cap needs it.
	Received map[Month]money.Amount
}

// Decision says how a line is booked.
type Decision struct {
	// As is Unexplained for a debit that no rule books.
	As statement.Status
	// Prisoner gets the money, or is whom a credit in suspense names.
	Prisoner *ledger.Account
	// Reason is why a credit goes to suspense.
	Reason phrase.Message
}

// Decide says how a line is booked.
func (d *Desk) Decide(line statement.Stored) Decision {
	ruled := slices.ContainsFunc(d.Rules, func(rule Rule) bool { return rule.Fits(line) })
	switch {
	case line.Amount < 0 && ruled:
		return Decision{As: statement.AsFee}
	case line.Amount < 0:
		return Decision{As: statement.Unexplained}
	case ruled && d.Bank.Kind == ledger.Pooled:
		return Decision{As: statement.AsInterest}
	}
	prisoner, reason := d.whose(line)
	if reason.IsZero() && prisoner.Status == ledger.Closed {
		reason = phrase.Say("Account {0} is closed.", prisoner.Number)
	}
	if reason.IsZero() && ruled {
		return Decision{As: statement.AsInterest, Prisoner: prisoner}
	}
	if reason.IsZero() {
		reason = d.Objection(line, prisoner)
	}
	if !reason.IsZero() {
		return Decision{As: statement.InSuspense, Prisoner: prisoner, Reason: reason}
	}
	d.Count(line, prisoner)
	return Decision{As: statement.AsDeposit, Prisoner: prisoner}
}

func (d *Desk) whose(line statement.Stored) (*ledger.Account, phrase.Message) {
	if d.Bank.Kind == ledger.Dedicated {
		if owner := d.Directory.owners[d.Bank.ID]; owner != nil {
			return owner, phrase.Message{}
		}
		return nil, phrase.Say("This dedicated bank account has no owner.")
	}
	switch named := d.Directory.Named(line); {
	case len(named) == 0:
		return nil, phrase.Say("It carries no prisoner’s number.")
	case len(named) > 1:
		return nil, phrase.Say("It names more than one prisoner: {0} and {1}.", named[0].Number, named[1].Number)
	case named[0].BankAccount != d.Bank.ID:
		return named[0], phrase.Say("Account {0} is held at another bank account.", named[0].Number)
	case line.Reversal:
		return named[0], phrase.Say("The bank marked it as a return, but it fits no payout.")
	default:
		return named[0], phrase.Message{}
	}
}

// Objection says which of the institution's limits a deposit would break, if any.
func (d *Desk) Objection(line statement.Stored, to *ledger.Account) phrase.Message {
	over := func(limit *money.Amount, amount money.Amount) bool { return limit != nil && amount > *limit }
	switch s := &d.Settings; {
	case s.RegisteredPayersOnly && !slices.ContainsFunc(d.Payers[to.ID], func(payer Payer) bool { return payer.Paid(line.Line) }):
		return phrase.Say("The payer is not registered for account {0}.", to.Number)
	case over(s.DepositCap, line.Amount):
		return phrase.Say("It is over the cap of {0} for one deposit.", *s.DepositCap)
	case over(s.MonthlyDepositCap, d.Received[Month{to.ID, line.BookedOn.MonthStart()}]+line.Amount):
		return phrase.Say("It would take account {0} over the cap of {1} in deposits a month.", to.Number, *s.MonthlyDepositCap)
	case over(s.BalanceCap, to.Book+line.Amount):
		return phrase.Say("It would take the balance of account {0} over the cap of {1}.", to.Number, *s.BalanceCap)
	}
	return phrase.Message{}
}

// Count counts a deposit against the prisoner's caps.
func (d *Desk) Count(line statement.Stored, to *ledger.Account) {
	to.Book += line.Amount
	if d.Settings.MonthlyDepositCap != nil {
		d.Received[Month{to.ID, line.BookedOn.MonthStart()}] += line.Amount
	}
}
