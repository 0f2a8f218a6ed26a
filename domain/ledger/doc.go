// Package ledger decides every movement of money. A [Book] holds the accounts that a batch of orders
// needs, applies each order whole or refuses it, and reports what changed. It has no database, network or
// clock.
//
// The journal states the same entries as an accountant does, as debits and credits under a few heads. A
// [Receipt] is money on its way to a bank account, and posts nothing until its statement line arrives.
package ledger
