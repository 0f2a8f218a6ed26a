package statementdb

import (
	"context"

	"bursar/db"
	"bursar/domain/money"
	"bursar/domain/ref"
	"bursar/domain/statement"
)

// LinesWhere returns the institution's lines, aliased l, that meet a condition.
// The condition's arguments start at $2, and it may end in ORDER BY and LIMIT.
func LinesWhere(ctx context.Context, tx *db.Tx, condition string, args ...any) ([]statement.Stored, error) {
	return db.Collect(ctx, tx, scanLine(tx), selectLines+condition, append([]any{tx.Institution()}, args...)...)
}

// Line returns a line, or db.ErrNotFound.
func Line(ctx context.Context, tx *db.Tx, id int64) (statement.Stored, error) {
	return db.CollectOne(ctx, tx, scanLine(tx), selectLines+`l.id = $2`, tx.Institution(), id)
}

// LinesBehind returns the lines that account for a transaction, and the credit that it took out of suspense.
func LinesBehind(ctx context.Context, tx *db.Tx, transaction ref.ID) ([]statement.Stored, error) {
	return LinesWhere(ctx, tx, `l.id in (
		select line_id from line_links where transaction_id = $2 union all select line_id from suspense_credits where transaction_id = $2)
		order by l.booked_on, l.position`, transaction)
}

// TransactionsOf returns what was posted for a line, and what took it out of suspense.
func TransactionsOf(ctx context.Context, tx *db.Tx, line statement.Stored) ([]ref.ID, error) {
	return db.Values[ref.ID](ctx, tx, `
		select transaction_id from line_links where line_id = $1
		union all select transaction_id from suspense_credits where line_id = $1 and transaction_id is not null`, line.ID)
}

// LineLink is a link with its line.
type LineLink struct {
	Line        int64
	Transaction ref.ID
	Amount      money.Amount
}

// LinksWhere is LinesWhere for links, aliased k, each joined to its line l.
func LinksWhere(ctx context.Context, tx *db.Tx, condition string, args ...any) ([]LineLink, error) {
	return db.All[LineLink](ctx, tx, `
		select k.line_id, k.transaction_id, k.amount from line_links k join statement_lines l on l.id = k.line_id
		where l.institution_id = $1 and `+condition, append([]any{tx.Institution()}, args...)...)
}
