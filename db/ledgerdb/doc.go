// Package ledgerdb keeps the books: accounts with their grades, holds, transactions and entries. [Post] is
// the one function that moves money.
package ledgerdb
