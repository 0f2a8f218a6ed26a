package statementdb

import (
	"context"

	"bursar/db"
	"bursar/domain/calendar"
	"bursar/domain/money"
	"bursar/domain/reconcile"
	"bursar/domain/statement"
)

// Filter narrows a list of lines. A zero field does not.
type Filter struct {
	BankNumber string
	Status     statement.Status
	From, To   calendar.Day
	Amount     money.Amount // in or out
	Text       string
	File       int64
}

// Condition is the filter for LinesWhere.
func (f Filter) Condition() (where db.Condition) {
	where.AndIf(f.BankNumber != "", `l.bank_account_id = (select id from bank_accounts where number = ?)`, f.BankNumber)
	where.AndIf(f.Status != "", `l.status = ?`, f.Status)
	where.AndIf(f.From != 0, `l.booked_on >= ?`, f.From)
	where.AndIf(f.To != 0, `l.booked_on <= ?`, f.To)
	where.AndIf(f.Amount != 0, `abs(l.amount) = ?`, f.Amount)
	where.AndIf(f.Text != "", `strpos(lower(concat_ws(' ', l.name, l.account, l.memo, l.serial, l.reference)), lower(?)) > 0`, f.Text)
	where.AndIf(f.File != 0, `l.id in (select line_id from line_sightings where file_id = ?)`, f.File)
	return where
}

// List returns up to limit lines, those that reached us last first, with ids below
// the given one if that is not zero.
func List(ctx context.Context, tx *db.Tx, filter Filter, before int64, limit int) ([]reconcile.LineOutcome, error) {
	where := filter.Condition()
	where.AndIf(before != 0, `l.id < ?`, before)
	return outcomesWhere(ctx, tx, where.Page(`l.id desc`, limit), where.Args...)
}

// Waiting sums up the institution's lines that are held, or those in suspense.
func Waiting(ctx context.Context, tx *db.Tx, status statement.Status) (reconcile.StatusTally, error) {
	return db.One[reconcile.StatusTally](ctx, tx, `
		select $2::text, count(*), coalesce(sum(coalesce(c.amount, l.amount)), 0)::bigint
		from statement_lines l left join suspense_credits c on c.line_id = l.id
		where l.institution_id = $1 and l.status = $2 and l.status in ('held', 'suspense')`, tx.Institution(), status)
}
