package statementdb

import (
	"context"
	"math"

	"bursar/db"
	"bursar/domain/calendar"
	"bursar/domain/ledger"
	"bursar/domain/statement"
)

// LastFigure returns the latest closing or running balance up to the end of a
// day, or else the bank account's opening balance.
func LastFigure(ctx context.Context, tx *db.Tx, bank ledger.BankAccount, through calendar.Day) (statement.Figure, error) {
	if err := checkStatements(ctx, tx, bank.ID); err != nil {
		return statement.Figure{}, err
	}
	figures, err := db.All[statement.Figure](ctx, tx, `
		select *, false from (
			(select balance, booked_on as day, position from statement_lines
			where bank_account_id = $1 and booked_on > $2 and booked_on <= $3 and balance is not null and status not in ('duplicate', 'withdrawn')
			order by booked_on desc, position desc limit 1)
			union all
			(select s.closing, s.to_day, coalesce(l.position, 0)
			from statements s left join statement_lines l on l.id = s.last_line_id and l.booked_on = s.to_day
			where s.bank_account_id = $1 and s.to_day > $2 and s.to_day <= $3 and s.closing is not null and l.status is distinct from 'withdrawn'
			order by 2 desc, 3 desc, s.id desc limit 1)
		) figures order by day desc, position desc limit 1`, bank.ID, bank.OpeningDate, through)
	if err != nil || len(figures) == 0 {
		return statement.Figure{Balance: bank.OpeningBalance, Day: bank.OpeningDate, Position: math.MaxInt32, Opening: true}, err
	}
	return figures[0], nil
}

// AddReading stores a balance that Farm read, and fills in its LastLine. A second
// reading of the same instant is ignored.
func AddReading(ctx context.Context, tx *db.Tx, bank ledger.BankAccountID, reading statement.Reading) (err error) {
	reading.LastLine, err = db.Value[int64](ctx, tx, `select coalesce(max(id), 0) from statement_lines where bank_account_id = $1`, bank)
	if err != nil {
		return err
	}
	_, err = tx.Exec(ctx, `
		insert into balance_readings (bank_account_id, read_at, balance, partial, last_line_id, seal) values ($1, $2, $3, $4, $5, $6)
		on conflict do nothing`, bank, reading.At, reading.Balance, reading.Partial, reading.LastLine, readingSeals.Of(tx, readingRow{bank, reading}))
	return err
}

// Readings returns a bank account's latest readings, newest first.
func Readings(ctx context.Context, tx *db.Tx, bank ledger.BankAccountID, limit int) ([]statement.Reading, error) {
	return ReadingsWhere(ctx, tx, bank, `true order by read_at desc limit $2`, limit)
}

// ReadingsWhere returns those of a bank account's readings that meet a condition, but for
// any whose seal is broken. The bank account is $1.
func ReadingsWhere(ctx context.Context, tx *db.Tx, bank ledger.BankAccountID, condition string, args ...any) ([]statement.Reading, error) {
	rows, err := readingSeals.Intact(ctx, tx, selectReadings+`bank_account_id = $1 and `+condition, append([]any{bank}, args...)...)
	return db.Map(rows, func(r readingRow) statement.Reading { return r.Reading }), err
}
