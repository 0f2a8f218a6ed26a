package statementdb

import (
	"context"

	"bursar/db"
	"bursar/domain/calendar"
	"bursar/domain/ledger"
	"bursar/domain/money"
	"bursar/domain/statement"
)

// Coverage says for which days statements show every line, and where their chain breaks.
func Coverage(ctx context.Context, tx *db.Tx, bank ledger.BankAccount) (statement.Coverage, error) {
	if err := checkStatements(ctx, tx, bank.ID); err != nil {
		return statement.Coverage{}, err
	}
	extents, err := db.All[statement.Extent](ctx, tx, `
		select s.from_day, s.to_day, s.whole_through, s.dated, case when s.opening is not null then s.drift end
		from statements s left join statement_lines first on first.id = s.first_line_id and first.booked_on = s.from_day
		where s.bank_account_id = $1 order by s.from_day, first.position nulls first, s.id`, bank.ID)
	return statement.Chain(bank.OpeningDate, extents), err
}

type statementRow struct {
	statement.Extent
	bank             ledger.BankAccountID
	opening, closing *money.Amount
	first, last      int64
}

// AddStatements records a file's statements. The ids are those of their lines, in order.
func AddStatements(ctx context.Context, tx *db.Tx, bank ledger.BankAccountID, file int64, statements []statement.Statement, ids []int64) error {
	var rows []statementRow
	for _, s := range statements {
		extent, placed := s.Extent(calendar.Of(tx.Now, tx.Zone))
		extent.WholeThrough = max(extent.WholeThrough, extent.From-1)
		row := statementRow{Extent: extent, bank: bank, opening: s.Opening, closing: s.Closing}
		if count := len(s.Lines); count > 0 {
			row.first, row.last, ids = ids[0], ids[count-1], ids[count:]
		}
		if placed {
			rows = append(rows, row)
		}
	}
	return db.Table[statementRow]{Name: "statements", Columns: []db.Column[statementRow]{
		db.Int("bank_account_id", func(*statementRow) ledger.BankAccountID { return bank }),
		db.Int("file_id", func(*statementRow) int64 { return file }),
		db.Day("from_day", func(r *statementRow) calendar.Day { return r.From }),
		db.Day("to_day", func(r *statementRow) calendar.Day { return r.To }),
		db.Day("whole_through", func(r *statementRow) calendar.Day { return r.WholeThrough }),
		db.Bool("dated", func(r *statementRow) bool { return r.Dated }),
		db.OptionalInt("opening", func(r *statementRow) *money.Amount { return r.opening }),
		db.OptionalInt("closing", func(r *statementRow) *money.Amount { return r.closing }),
		db.IntOrNull("first_line_id", func(r *statementRow) int64 { return r.first }),
		db.IntOrNull("last_line_id", func(r *statementRow) int64 { return r.last }),
		statementSeals.Column(tx),
	}}.Insert(ctx, tx, rows)
}

// Rechain measures again how each statement follows on from the lines before it,
// after the lines of the given day or later ones have changed.
func Rechain(ctx context.Context, tx *db.Tx, bank ledger.BankAccount, changedFrom calendar.Day) error {
	// One that starts by the opening date is measured backwards from it. Only the lines that
	// precede a statement on its first day are sorted; the rest count as one sum at each day's end.
	_, err := tx.Exec(ctx, `
		with starts as (
			select s.id, s.opening, coalesce(first.booked_on, s.from_day) as day, coalesce(first.position, 0) as position
			from statements s left join statement_lines first on first.id = s.first_line_id
			where s.bank_account_id = $1 and s.opening is not null and s.to_day >= $4 and s.to_day > $2
		), counted as not materialized (
			select booked_on as day, position, amount from statement_lines where bank_account_id = $1 and status not in ('held', 'duplicate')
		), days as (
			select day, sum(amount) as amount from counted where exists (select from starts) group by day
		), early as (
			select c.* from (select day, max(position) as position from starts group by day) last,
			lateral (select * from counted where day = last.day and position < last.position offset 0) c
		), sums as (
			select id, opening, sum(amount) over (order by day, position nulls last, id nulls last rows unbounded preceding) as before
			from (select id, opening, day, position, 0 as amount from starts
				union all select null, null, day, position, amount from early
				union all select null, null, day, null, -sum(amount) from early group by day
				union all select null, null, day, null, amount from days
			) points
		), drifts as (
			select id, opening - $3 - before + (select coalesce(sum(amount), 0) from days where day <= $2) as drift
			from sums where id is not null
		)
		update statements s set drift = drifts.drift from drifts where s.id = drifts.id and s.drift <> drifts.drift`,
		bank.ID, bank.OpeningDate, bank.OpeningBalance, changedFrom)
	return err
}
