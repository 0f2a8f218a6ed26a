package statementdb

import (
	"time"

	"github.com/jackc/pgx/v5"

	"bursar/db"
	"bursar/domain/calendar"
	"bursar/domain/money"
	"bursar/domain/ref"
	"bursar/domain/statement"
)

const selectLines = `
	select l.booked_on, l.second_of_day, l.precision, l.amount, l.balance, l.serial, l.name, l.account, l.sub_account, l.memo,
		l.reference, l.reversal, l.summary, l.utc_offset, l.id, l.bank_account_id, l.source_key, l.fingerprint, l.position, l.status,
		coalesce(l.twin_id, 0), l.why, l.match_id, l.round, l.seal
	from statement_lines l where l.institution_id = $1 and `

// scanReported reads the columns that lines and sightings share, and then the rest.
func scanReported(row pgx.CollectableRow, l *statement.Line, rest ...any) error {
	var second, precision int64
	err := row.Scan(append([]any{
		&l.BookedOn, &second, &precision, &l.Amount, &l.Balance, &l.Serial, &l.Name, &l.Account, &l.SubAccount, &l.Memo,
		&l.Reference, &l.Reversal, &l.Summary, &l.UTCOffset,
	}, rest...)...)
	l.Time = statement.TimeOfDay{SinceMidnight: time.Duration(second) * time.Second, Precision: time.Duration(precision) * time.Second}
	return err
}

func scanLine(tx *db.Tx) pgx.RowToFunc[statement.Stored] {
	return func(row pgx.CollectableRow) (l statement.Stored, err error) {
		var sealed []byte
		err = scanReported(row, &l.Line, &l.ID, &l.BankAccount, &l.Key, &l.Fingerprint, &l.Position, &l.Status, &l.Twin, &l.Why, &l.Match, &l.Round, &sealed)
		l.Broken = !tx.Keys.Check(l.Content(), sealed)
		return l, err
	}
}

// reportedColumns are the columns that lines and sightings share.
func reportedColumns[R any](line func(*R) *statement.Line) []db.Column[R] {
	return []db.Column[R]{
		db.Day("booked_on", func(r *R) calendar.Day { return line(r).BookedOn }),
		db.Int("second_of_day", func(r *R) time.Duration { return line(r).Time.SinceMidnight / time.Second }),
		db.Int("precision", func(r *R) time.Duration { return line(r).Time.Precision / time.Second }),
		db.Int("amount", func(r *R) money.Amount { return line(r).Amount }),
		db.OptionalInt("balance", func(r *R) *money.Amount { return line(r).Balance }),
		db.Text("serial", func(r *R) string { return line(r).Serial }),
		db.Text("name", func(r *R) string { return line(r).Name }),
		db.Text("account", func(r *R) string { return line(r).Account }),
		db.Text("sub_account", func(r *R) string { return line(r).SubAccount }),
		db.Text("memo", func(r *R) string { return line(r).Memo }),
		db.Text("reference", func(r *R) string { return line(r).Reference }),
		db.Text("summary", func(r *R) string { return line(r).Summary }),
		db.Bool("reversal", func(r *R) bool { return line(r).Reversal }),
		db.Int("utc_offset", func(r *R) int { return int(line(r).UTCOffset) }),
	}
}

// statusChanges are the columns that change when a line is explained.
func statusChanges(tx *db.Tx) db.Table[statement.Stored] {
	return db.Table[statement.Stored]{Name: "statement_lines", Columns: []db.Column[statement.Stored]{
		db.Int("id", func(l *statement.Stored) int64 { return l.ID }),
		db.Text("status", func(l *statement.Stored) statement.Status { return l.Status }),
		db.Text("why", func(l *statement.Stored) string { return l.Why }),
		db.ID("match_id", func(l *statement.Stored) ref.ID { return l.Match }),
		db.Int("round", func(l *statement.Stored) int { return l.Round }),
		db.Bytes("seal", func(l *statement.Stored) []byte { return tx.Keys.Seal(l.Content()) }),
	}}
}

// AboutLine is the subject of a line's timeline.
func AboutLine(id int64) db.Subject { return db.About("statement_line", id) }
