// Package statementdb keeps what the bank has reported: each movement once, where it was seen, how it was
// explained, and the bank's own balances. Whoever changes a bank account's lines holds
// ledgerdb.LockBankAccount.
//
// It also keeps expected receipts. Any area can expect money and ask whether it has come; reconciliation
// receives it when its line arrives.
package statementdb
