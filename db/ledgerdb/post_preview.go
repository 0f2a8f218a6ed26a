package ledgerdb

import (
	"context"

	"bursar/db"
	"bursar/domain/ledger"
	"bursar/domain/phrase"
)

// Preview says what Post would do to each account, or how it would refuse, and
// writes nothing. It takes Post's locks, so it needs a transaction that can write.
func Preview(ctx context.Context, tx *db.Tx, orders ...ledger.Order) ([]phrase.Fact, error) {
	_, book, err := decide(ctx, tx, orders, true)
	if err != nil || len(orders) == 0 {
		return nil, err
	}
	return book.Changes().Describe(), nil
}
