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
	figures, err := db.All[statement.Figure](ctx, tx, `
		select *, false from (
			(select balance, booked_on as day, position from statement_lines
			where bank_account_id = $1 and booked_on > $2 and booked_on <= $3 and balance is not null and status <> 'duplicate'
			order by booked_on desc, position desc limit 1)
			union all
			(select s.closing, s.to_day, coalesce(l.position, 0)
			from statements s left join statement_lines l on l.id = s.last_line_id and l.booked_on = s.to_day
			where s.bank_account_id = $1 and s.to_day > $2 and s.to_day <= $3 and s.closing is not null
			order by 2 desc, 3 desc, s.id desc limit 1)
		) figures order by day desc, position desc limit 1`, bank.ID, bank.OpeningDate, through)
	if err != nil || len(figures) == 0 {
		return statement.Figure{Balance: bank.OpeningBalance, Day: bank.OpeningDate, Position: math.MaxInt32, Opening: true}, err
	}
	return figures[0], nil
}

// AddReading stores a balance that Farm read, and fills in its LastLine. A second
// reading of the same instant is ignored.
func AddReading(ctx context.Context, tx *db.Tx, bank ledger.BankAccountID, reading statement.Reading) error {
	_, err := tx.Exec(ctx, `
		insert into balance_readings (bank_account_id, read_at, balance, partial, last_line_id)
		select $1, $2, $3, $4, coalesce(max(id), 0) from statement_lines where bank_account_id = $1
		on conflict do nothing`, bank, reading.At, reading.Balance, reading.Partial)
	return err
}

// Readings returns a bank account's latest readings, newest first.
func Readings(ctx context.Context, tx *db.Tx, bank ledger.BankAccountID, limit int) ([]statement.Reading, error) {
	return db.All[statement.Reading](ctx, tx, `
		select read_at, balance, partial, last_line_id from balance_readings
		where bank_account_id = $1 order by read_at desc limit $2`, bank, limit)
}
