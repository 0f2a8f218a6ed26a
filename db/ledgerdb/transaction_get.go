package ledgerdb

import (
	"context"
	"slices"

	"bursar/db"
	"bursar/domain/ledger"
	"bursar/domain/ref"
)

// TransactionsWhere returns the institution's transactions, aliased t, that meet a
// condition. The condition's arguments start at $2, and it may end in ORDER BY and
// LIMIT.
func TransactionsWhere(ctx context.Context, tx *db.Tx, condition string, args ...any) ([]ledger.Transaction, error) {
	found, err := db.Collect(ctx, tx, scanTransaction(tx), selectTransactions+condition, append([]any{tx.Institution()}, args...)...)
	if err != nil || !slices.ContainsFunc(found, func(t ledger.Transaction) bool { return t.Kind == ledger.KindPayout && t.Unpaid() }) {
		return found, err
	}
	paid, err := db.Values[ref.ID](ctx, tx, PaidAfterAllSQL+` and p.institution_id = $1`, tx.Institution())
	for i := range found {
		found[i].PaidAfterAll = slices.Contains(paid, found[i].ID)
	}
	return found, err
}

// Transaction returns a transaction, or db.ErrNotFound.
func Transaction(ctx context.Context, tx *db.Tx, id ref.ID) (ledger.Transaction, error) {
	return db.Only(TransactionsWhere(ctx, tx, `t.id = $2`, id))
}

// TransactionsByID returns those of the transactions that exist, oldest first.
func TransactionsByID(ctx context.Context, tx *db.Tx, ids []ref.ID) ([]ledger.Transaction, error) {
	return TransactionsWhere(ctx, tx, `t.id = any($2) order by t.no`, db.IDs(ids))
}

// LockTransaction is Transaction for one that is about to be decided on. Take it
// after a bank account's lock and before Post.
func LockTransaction(ctx context.Context, tx *db.Tx, id ref.ID) (ledger.Transaction, error) {
	return db.Only(TransactionsWhere(ctx, tx, `t.id = $2 for no key update`, id))
}
