package site

import (
	"crypto/ed25519"
	"time"

	"bursar/domain/access"
	"bursar/domain/calendar"
	"bursar/domain/money"
	"bursar/domain/payout"
	"bursar/domain/settings"
)

// Site is a whole file, checked, with every default filled in. Every code and number that one entry gives for
// another is in the file.
type Site struct {
	Currency     string
	Zone         *time.Location
	Institutions []Institution
	Channels     []Channel
	BankAccounts []BankAccount
	Accounts     []Account
	Holders      []Holder
	Exchanges    []Exchange
	Clients      []Client
	Settings     Settings
}

// Institution is one prison.
type Institution struct {
	Entry
	Code string
	Name string
}

// Channel is a way to reach banks. Any institution's bank account may use it.
type Channel struct {
	Entry
	payout.Channel
}

// BankAccount is an account that a bank keeps for an institution.
type BankAccount struct {
	Entry
	Number         string
	Institution    string
	Bank           string
	Dedicated      bool
	Channel        string // may be empty
	DeviceCode     string
	OpeningDate    calendar.Day // the opening balance is that of this day's end
	OpeningBalance money.Amount
}

// Account is a prisoner's account with its opening balances.
type Account struct {
	Entry
	Number      string
	Name        string
	Wing        string
	Institution string // that of its bank account
	BankAccount string
	Personal    money.Amount
	Labour      money.Amount
	Frozen      money.Amount // on top of the other two
}

// Holder is an institution or one of its enterprises, as an owner of bills.
type Holder struct {
	Entry
	Code        string
	Institution string
	Name        string
	BankAccount string
}

// Client is a program that may call the API.
type Client struct {
	Entry
	ID          string
	Institution string
	PublicKey   ed25519.PublicKey
	May         []access.Scope
	RateLimit   int // requests a second
}

// Settings are what each institution starts with.
type Settings struct {
	Entry
	settings.Settings
	// Absent means that the file has none, so these are the defaults.
	Absent bool
}
