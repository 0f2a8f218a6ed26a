package ledgerdb

import (
	"context"

	"github.com/jackc/pgx/v5"

	"bursar/db"
	"bursar/domain/ledger"
)

// Roll returns every prisoner's account with only what names it and what caps need. No seal is
// checked, so it serves to suggest and never to post.
func Roll(ctx context.Context, tx *db.Tx) ([]ledger.Account, error) {
	a := ledger.Account{Kind: ledger.Prisoner}
	fields := db.Fields{
		db.Into("id", &a.ID), db.Into("bank_account_id", &a.BankAccount), db.Into("number", &a.Number), db.Into("name", &a.Name),
		db.Into("wing", &a.Wing), db.Into("status", (*string)(&a.Status)), db.Into("book", (*int64)(&a.Book)), db.Into("owed", (*int64)(&a.Owed)),
	}
	targets := fields.Targets()
	const prisoners = ` from accounts where institution_id = $1 and kind = 'prisoner'`
	count, err := db.Value[int](ctx, tx, `select count(*)`+prisoners, tx.Institution())
	if err != nil {
		return nil, err
	}
	rows, _ := tx.Query(ctx, `select `+fields.SQL()+prisoners+` order by id`, tx.Institution()) // the rows carry its error
	return pgx.AppendRows(make([]ledger.Account, 0, count), rows, func(row pgx.CollectableRow) (ledger.Account, error) {
		err := row.Scan(targets...)
		return a, err
	})
}
