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

// reportedFields are the columns that lines and sightings share, in the table with the alias.
func reportedFields(alias string, l *statement.Line) db.Fields {
	column := func(name string, into any) db.Field { return db.Into(alias+"."+name, into) }
	const asDuration = " * 1000000000::bigint"
	return db.Fields{
		column("booked_on", &l.BookedOn), column("utc_offset", &l.UTCOffset),
		column("second_of_day"+asDuration, (*int64)(&l.Time.SinceMidnight)), column("precision"+asDuration, (*int64)(&l.Time.Precision)),
		column("amount", &l.Amount), column("balance", &l.Balance), column("serial", &l.Serial), column("reversal", &l.Reversal),
		column("name", &l.Name), column("account", &l.Account), column("sub_account", &l.SubAccount),
		column("memo", &l.Memo), column("reference", &l.Reference), column("summary", &l.Summary),
	}
}

type sealedLine struct {
	statement.Stored
	seal []byte
}

var lineRow = db.Row[sealedLine](func(l *sealedLine) db.Fields {
	return append(reportedFields("l", &l.Line),
		db.Into("l.id", &l.ID), db.Into("l.bank_account_id", &l.BankAccount), db.Into("l.source_key", &l.Key),
		db.Into("l.fingerprint", &l.Fingerprint), db.Into("l.position", &l.Position), db.Into("l.status", &l.Status),
		db.Into("coalesce(l.twin_id, 0)", &l.Twin), db.Into("l.why", &l.Why), db.Into("l.match_id", &l.Match),
		db.Into("l.round", &l.Round), db.Into("l.seal", &l.seal),
	)
})

var selectLines = `select ` + lineRow.SQL() + ` from statement_lines l where l.institution_id = $1 and `

// scanLine reads the rows of one query through one set of targets, since an import reads many.
func scanLine(tx *db.Tx) pgx.RowToFunc[statement.Stored] {
	var l sealedLine
	targets := lineRow(&l).Targets()
	return func(row pgx.CollectableRow) (statement.Stored, error) {
		l = sealedLine{}
		if err := row.Scan(targets...); err != nil {
			return statement.Stored{}, err
		}
		l.Broken = !tx.Keys.Check(l.Content(), l.seal)
		return l.Stored, nil
	}
}

// reportedColumns write what reportedFields read.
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
