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
	all, err := extents(ctx, tx, bank.ID)
	if err != nil {
		return statement.Coverage{}, err
	}
	return statement.Chain(bank.OpeningDate, all), nil
}

func extents(ctx context.Context, tx *db.Tx, bank ledger.BankAccountID) ([]statement.Extent, error) {
	if err := checkStatements(ctx, tx, bank); err != nil {
		return nil, err
	}
	return db.All[statement.Extent](ctx, tx, `
		select s.from_day, s.to_day, s.whole_through, s.dated, s.starts_mid_day, case when s.opening is not null then s.drift end
		from statements s left join statement_lines first on first.id = s.first_line_id and first.booked_on = s.from_day
		where s.bank_account_id = $1 order by s.from_day, s.starts_mid_day, first.position nulls first, s.id`, bank)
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
		} else if extent.StartsMidDay {
			// With no line to go by, a balance cannot be placed among those of its day.
			if row.opening = nil; extent.To == extent.From {
				row.closing = nil
			}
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
		db.Bool("starts_mid_day", func(r *statementRow) bool { return r.StartsMidDay }),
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
	// A withdrawn line still counts for statements from before it was left out. A drift that is
	// just the omitted lines is no gap, since each of those has a discrepancy of its own.
	_, err := tx.Exec(ctx, `
		with starts as (
			select s.id, s.opening, coalesce(first.booked_on, s.from_day) as day, coalesce(first.position, 0) as position
			from statements s left join statement_lines first on first.id = s.first_line_id
			where s.bank_account_id = $1 and s.opening is not null and s.to_day >= $4 and s.to_day > $2
		), counted as not materialized (
			select booked_on as day, position, amount from statement_lines where bank_account_id = $1 and status not in ('held', 'duplicate', 'withdrawn')
		), days as (
			select day, sum(amount) as amount from counted where exists (select from starts) group by day
		), early as (
			select c.* from (select day, max(position) as position from starts group by day) last,
			lateral (select * from counted where day = last.day and position < last.position offset 0) c
		), sums as (
			select id, opening, day, position, sum(amount) over (order by day, position nulls last, id nulls last rows unbounded preceding) as before
			from (select id, opening, day, position, 0 as amount from starts
				union all select null, null, day, position, amount from early
				union all select null, null, day, null, -sum(amount) from early group by day
				union all select null, null, day, null, amount from days
			) points
		), omitted as materialized (
			select l.booked_on as day, l.position, l.amount, l.status = 'withdrawn' as withdrawn,
				(select min(id) from statements where bank_account_id = $1 and file_id = o.file_id) as since
			from line_omissions o join statement_lines l on l.id = o.line_id where l.bank_account_id = $1 and l.booked_on > $2
		), drifts as (
			select id, coalesce(nullif(opening - $3 - before + (select coalesce(sum(amount), 0) from days where day <= $2) - o.counted, -o.disputed), 0) as drift
			from sums, lateral (
				select coalesce(sum(amount) filter (where withdrawn and sums.id < since), 0) as counted,
					coalesce(sum(amount) filter (where not withdrawn and sums.id >= since), 0) as disputed
				from omitted where (omitted.day, omitted.position) < (sums.day, sums.position)) o
			where id is not null
		)
		update statements s set drift = drifts.drift from drifts where s.id = drifts.id and s.drift <> drifts.drift`,
		bank.ID, bank.OpeningDate, bank.OpeningBalance, changedFrom)
	return err
}
