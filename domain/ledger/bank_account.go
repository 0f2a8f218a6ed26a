package ledger

import (
	"bursar/domain/access"
	"bursar/domain/calendar"
	"bursar/domain/money"
	"bursar/domain/phrase"
)

// BankAccountID names a bank account.
type BankAccountID int64

// BankAccountKind says whose money a bank account holds.
type BankAccountKind string

// The kinds of bank account.
const (
	Pooled    BankAccountKind = "pooled"    // many prisoners, told apart by our books
	Dedicated BankAccountKind = "dedicated" // one prisoner
)

// Label names the kind for people.
func (k BankAccountKind) Label() phrase.Text {
	if k == Dedicated {
		return "Dedicated"
	}
	return "Pooled"
}

// BankAccount is where the money of some accounts really is.
type BankAccount struct {
	ID          BankAccountID
	Institution access.InstitutionID
	Number      string
	Bank        string
	Kind        BankAccountKind
	Channel     string // the code of the channel that pays from it, if any
	DeviceCode  string
	// OpeningBalance is the bank's balance at the end of OpeningDate.
	OpeningDate    calendar.Day
	OpeningBalance money.Amount
}

// House returns a new house account of the bank account.
func (b BankAccount) House(kind AccountKind) Account {
	return Account{BankAccount: b.ID, Kind: kind, Number: b.Number + "-" + string(kind)}
}
