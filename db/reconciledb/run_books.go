package reconciledb

import (
	"context"

	"github.com/jackc/pgx/v5"

	"bursar/db"
	"bursar/db/statementdb"
	"bursar/domain/ledger"
	"bursar/domain/money"
	"bursar/domain/reconcile"
	"bursar/domain/statement"
)

// readBooks reads the three books as they stand at one instant. The bank account's
// lock holds the lines and the bank's figure still. Payouts and cash go on meanwhile,
// so balances and transactions are read by one statement, which has one snapshot.
func (w *work) readBooks(ctx context.Context) (reconcile.Books, error) {
	figure, err := w.figure(ctx)
	if err != nil {
		return reconcile.Books{}, err
	}
	later, err := w.linesAfter(ctx, figure)
	if err != nil {
		return reconcile.Books{}, err
	}
	return w.booksAgainst(ctx, figure, later)
}

// booksAgainst sets today's books against any figure of the bank's, given the lines that it does not include.
func (w *work) booksAgainst(ctx context.Context, figure reconcile.Figure, later []statement.Stored) (reconcile.Books, error) {
	books := reconcile.Books{Figure: figure}
	var t ledger.Transaction
	fields := db.Fields{
		db.Into("total.book", &books.GeneralLedger),
		db.Into("t.id", &t.ID), db.Into("coalesce(t.kind, '')", &t.Kind), db.Into("coalesce(t.state, '')", &t.State),
		db.Into("coalesce(t.uncleared, 0)", &t.Uncleared), db.Into("t.value_day", &t.ValueDay), db.Into("coalesce(t.party, '')", &t.Party),
	}
	rows, err := w.tx.Query(ctx, `select `+fields.SQL()+`
		from (select coalesce(sum(book), 0)::bigint as book from accounts where bank_account_id = $1) total
		left join transactions t on t.bank_account_id = $1 and t.uncleared <> 0
		order by t.no`, w.bank.ID)
	if err != nil {
		return books, err
	}
	_, err = pgx.ForEachRow(rows, fields.Targets(), func() error {
		books.AddUncleared(t)
		return nil
	})
	if err != nil || len(later) == 0 {
		return books, err
	}
	links, err := statementdb.LinksWhere(ctx, w.tx, `k.line_id = any($2) and l.status in ('sync', 'adjusted')
		and (select kind from transactions where id = k.transaction_id) = 'sync'`,
		db.Map(later, func(line statement.Stored) int64 { return line.ID }))
	if err != nil {
		return reconcile.Books{}, err
	}
	synced := map[int64]money.Amount{}
	for _, link := range links {
		synced[link.Line] += link.Amount
	}
	for _, line := range later {
		books.AddLater(line, synced[line.ID])
	}
	return books, nil
}
