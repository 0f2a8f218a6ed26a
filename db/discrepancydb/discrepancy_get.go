package discrepancydb

import (
	"context"

	"bursar/db"
	"bursar/domain/discrepancy"
	"bursar/domain/ledger"
	"bursar/domain/ref"
)

var row = db.Row[discrepancy.Discrepancy](func(d *discrepancy.Discrepancy) db.Fields {
	return db.Fields{
		db.Into("d.id", &d.ID), db.Into("d.bank_account_id", &d.BankAccount), db.Into("d.kind", &d.Kind), db.Into("d.cause", &d.Cause),
		db.Into("d.amount", &d.Amount), db.Into("d.unbooked", &d.Unbooked), db.Into("coalesce(d.account_id, 0)", &d.Account),
		db.Into("d.transaction_id", &d.Transaction), db.Into("coalesce(d.line_id, 0)", &d.Line),
		db.Into("d.summary", &d.Summary), db.Into("d.evidence", &d.Evidence), db.Into("string_to_array(d.candidates, ' ')", &d.Candidates),
		db.Into("d.opened_at", &d.OpenedAt), db.Into("d.owner", &d.Owner), db.Into("d.version", &d.Version),
		db.Into("d.closed_at", &d.ClosedAt), db.Into("d.ruled", &d.Ruled), db.Into("d.resolution", &d.Resolution),
	}
})

const from = ` from discrepancies d where d.institution_id = $1 and `

var selectDiscrepancies = `select ` + row.SQL() + from

// Where returns the institution's discrepancies, aliased d, that meet a condition.
// The condition's arguments start at $2, and it may end in ORDER BY, LIMIT and FOR UPDATE.
func Where(ctx context.Context, tx *db.Tx, condition string, args ...any) ([]discrepancy.Discrepancy, error) {
	return db.Collect(ctx, tx, row.Scan, selectDiscrepancies+condition, append([]any{tx.Institution()}, args...)...)
}

// Get returns a discrepancy, or db.ErrNotFound.
func Get(ctx context.Context, tx *db.Tx, id discrepancy.ID) (discrepancy.Discrepancy, error) {
	return db.CollectOne(ctx, tx, row.Scan, selectDiscrepancies+`d.id = $2`, tx.Institution(), id)
}

// Lock is Get for a discrepancy that is about to change. It refuses one whose seal is broken.
func Lock(ctx context.Context, tx *db.Tx, id discrepancy.ID) (discrepancy.Discrepancy, error) {
	return db.Only(seals.All(ctx, tx, selectSealed+`d.id = $2 for no key update`, tx.Institution(), id))
}

// ListOpen returns up to limit open discrepancies with ids after the given one.
func ListOpen(ctx context.Context, tx *db.Tx, after discrepancy.ID, limit int) ([]discrepancy.Discrepancy, error) {
	return Where(ctx, tx, `d.closed_at is null and d.id > $2 order by d.id limit $3`, after, limit)
}

// OpenOnTransaction returns up to limit open discrepancies about a transaction. An
// unknown outcome is left out, since the transaction's own state says so.
func OpenOnTransaction(ctx context.Context, tx *db.Tx, id ref.ID, limit int) ([]discrepancy.Discrepancy, error) {
	return Where(ctx, tx, `d.closed_at is null and d.transaction_id = $2 and d.kind <> 'outcome_unknown' order by d.id limit $3`, id, limit)
}

// OpenOnAccount returns up to limit open discrepancies that may put an account's balance in the wrong.
func OpenOnAccount(ctx context.Context, tx *db.Tx, id ledger.AccountID, limit int) ([]discrepancy.Discrepancy, error) {
	return Where(ctx, tx, `d.closed_at is null and d.account_id = $2
		and d.kind in ('paid_after_refund', 'paid_twice', 'wrong_amount', 'short_return') order by d.id limit $3`, id, limit)
}

// OpenOnLine returns up to limit open discrepancies about a statement line.
func OpenOnLine(ctx context.Context, tx *db.Tx, line int64, limit int) ([]discrepancy.Discrepancy, error) {
	return Where(ctx, tx, `d.closed_at is null and d.line_id = $2 order by d.id limit $3`, line, limit)
}
