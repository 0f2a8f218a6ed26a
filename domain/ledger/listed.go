package ledger

import "bursar/domain/money"

// ListedTransaction is a transaction with the account that it is about.
type ListedTransaction struct {
	Transaction
	About Account
}

// ListedEntry is an entry with its account and the transaction that made it.
type ListedEntry struct {
	Entry
	In Account
	Of ListedTransaction
}

// Totals add up some accounts.
type Totals struct {
	Accounts int
	Balances
}

// ListedBankAccount is a bank account with what the books say that it holds.
type ListedBankAccount struct {
	BankAccount
	Prisoners Totals
	House     Totals
}

// GeneralLedger is the book balance of all its accounts, house accounts too.
func (b ListedBankAccount) GeneralLedger() money.Amount { return b.Prisoners.Book + b.House.Book }

// InTransit is the money on its way out of all its accounts.
func (b ListedBankAccount) InTransit() money.Amount { return b.Prisoners.InTransit + b.House.InTransit }

// ListedHold is a hold with its account.
type ListedHold struct {
	Hold
	About Account
}
