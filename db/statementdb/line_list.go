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
	Amounts    db.AmountRange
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
	where.AndWithin(`abs(l.amount)`, f.Amounts)
	where.AndIf(f.Text != "", `strpos(lower(concat_ws(' ', l.name, l.account, l.memo, l.serial, l.reference)), lower(?)) > 0`, f.Text)
	where.AndIf(f.File != 0, `l.id in (select line_id from line_sightings where file_id = ?)`, f.File)
	return where
}

// Orders are those of the list of lines. Ask Few before using any but the usual one.
var Orders = db.Orders[reconcile.LineOutcome]{
	Usual:  db.Sort{Descending: true},
	Unique: db.ByNumber(`l.id`, func(o reconcile.LineOutcome) int64 { return o.ID }),
	By: map[string]db.Key[reconcile.LineOutcome]{
		"booking_date":       db.ByDay(`l.booked_on`, func(o reconcile.LineOutcome) calendar.Day { return o.BookedOn }),
		"other_party_s_name": db.ByName(`l.name`, func(o reconcile.LineOutcome) string { return o.Name }),
		"explained_as":       db.ByRank(`l.status`, func(o reconcile.LineOutcome) statement.Status { return o.Status }, statement.Statuses),
		"money_in":           db.ByNumber(`greatest(l.amount, 0)`, func(o reconcile.LineOutcome) money.Amount { return max(o.Amount, 0) }),
		"money_out":          db.ByNumber(`greatest(-l.amount, 0)`, func(o reconcile.LineOutcome) money.Amount { return max(-o.Amount, 0) }),
	},
}

// List returns a page of lines, usually those that reached us last first.
func List(ctx context.Context, tx *db.Tx, filter Filter, page db.Page) ([]reconcile.LineOutcome, error) {
	where := filter.Condition()
	clause, err := Orders.Clause(&where, page)
	if err != nil {
		return nil, err
	}
	if page.Sort.By != "" {
		clause = ofOwnBanks + clause
	}
	return outcomesWhere(ctx, tx, clause, where.Args...)
}

// Few reports whether an index narrows the filter's lines to few enough to sort and add up.
func Few(ctx context.Context, tx *db.Tx, filter Filter) (bool, error) {
	where := Filter{BankNumber: filter.BankNumber, From: filter.From, To: filter.To, File: filter.File}.Condition()
	return db.AtMost(ctx, tx, db.MaxSorted, `from statement_lines l where `+ofOwnBanks+where.String(), where.Args...)
}

// ofOwnBanks lets a period use the index by bank account and day.
const ofOwnBanks = `l.bank_account_id = any(array(select id from bank_accounts where institution_id = $1)) and `

// Sums add up some lines.
type Sums struct {
	Count   int
	In, Out money.Amount
}

// Sum adds up the lines that the filter chooses.
func Sum(ctx context.Context, tx *db.Tx, filter Filter) (Sums, error) {
	where := filter.Condition()
	return db.One[Sums](ctx, tx, `select count(*), coalesce(sum(greatest(l.amount, 0)), 0)::bigint, coalesce(sum(greatest(-l.amount, 0)), 0)::bigint
		from statement_lines l where `+ofOwnBanks+where.String(), append([]any{tx.Institution()}, where.Args...)...)
}

// CountInSuspense is cheap enough for every page.
func CountInSuspense(ctx context.Context, tx *db.Tx) (int, error) {
	return db.Value[int](ctx, tx, `select count(*) from statement_lines where institution_id = $1 and status = 'suspense'`, tx.Institution())
}

// Waiting sums up the institution's lines that are held, or those in suspense.
func Waiting(ctx context.Context, tx *db.Tx, status statement.Status) (reconcile.StatusTally, error) {
	amount := `l.amount`
	if status == statement.InSuspense { // only then is the join made
		amount = `coalesce(c.amount, l.amount)`
	}
	return db.One[reconcile.StatusTally](ctx, tx, `
		select $2::text, count(*), coalesce(sum(`+amount+`), 0)::bigint
		from statement_lines l left join suspense_credits c on c.line_id = l.id
		where l.institution_id = $1 and l.status = $2 and l.status in ('held', 'suspense')`, tx.Institution(), status)
}
