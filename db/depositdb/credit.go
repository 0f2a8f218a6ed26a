package depositdb

import (
	"context"
	"encoding/json"

	"bursar/db"
	"bursar/db/discrepancydb"
	"bursar/db/statementdb"
	"bursar/domain/deposit"
	"bursar/domain/ledger"
	"bursar/domain/money"
	"bursar/domain/phrase"
	"bursar/domain/ref"
	"bursar/domain/statement"
)

// suspend records credits that have come to suspense, for the first time or again.
func suspend(ctx context.Context, tx *db.Tx, credits []deposit.Credit) error {
	if len(credits) == 0 {
		return nil
	}
	source, arrays := db.Table[deposit.Credit]{Columns: []db.Column[deposit.Credit]{
		db.Int("line_id", func(c *deposit.Credit) int64 { return c.Line.ID }),
		db.Int("amount", func(c *deposit.Credit) money.Amount { return c.Amount }),
		db.IntOrNull("named_id", func(c *deposit.Credit) ledger.AccountID { return c.Named }),
		db.ID("entered_by", func(c *deposit.Credit) ref.ID { return c.Entered }),
		db.Text("reason", func(c *deposit.Credit) string {
			encoded, _ := json.Marshal(c.Reason) //nolint:errchkjson // only strings
			return string(encoded)
		}),
		db.Bytes("seal", func(c *deposit.Credit) []byte {
			return creditSeals.Of(tx, creditRow{Line: c.Line.ID, Amount: c.Amount, Entered: c.Entered, Named: c.Named})
		}),
	}}.Source(credits)
	_, err := tx.Exec(ctx, `
		insert into suspense_credits as c (line_id, amount, named_id, entered_by, reason, seal, institution_id)
		select line_id, amount, named_id, entered_by, reason::jsonb, seal, $7 from `+source+`
		on conflict (line_id) do update set amount = excluded.amount, named_id = excluded.named_id, entered_by = excluded.entered_by,
			reason = excluded.reason, seal = excluded.seal, round = c.round + 1, review_id = null, transaction_id = null`, append(arrays, tx.Institution())...)
	if err != nil {
		return err
	}
	return discrepancydb.Open(ctx, tx, db.Map(credits, deposit.Credit.Finding)...)
}

// CreditsWhere is statementdb.LinesWhere for the lines that are in suspense.
func CreditsWhere(ctx context.Context, tx *db.Tx, condition string, args ...any) ([]deposit.Credit, error) {
	lines, err := statementdb.LinesWhere(ctx, tx, `l.status = 'suspense' and `+condition, args...)
	if err != nil {
		return nil, err
	}
	rows, err := creditSeals.Intact(ctx, tx, selectCredits+` and c.line_id = any($2)`,
		tx.Institution(), db.Map(lines, func(line statement.Stored) int64 { return line.ID }))
	byLine := make(map[int64]creditRow, len(rows))
	for _, row := range rows {
		byLine[row.Line] = row
	}
	credits := make([]deposit.Credit, 0, len(rows))
	for _, line := range lines {
		if row, ok := byLine[line.ID]; ok {
			credits = append(credits, deposit.Credit{
				Line: line, Amount: row.Amount, Reason: row.Reason, Named: row.Named, Round: row.Round, Entered: row.Entered, Review: row.Review,
			})
		}
	}
	return credits, err
}

// Credits returns those of the lines that are in suspense, oldest first.
func Credits(ctx context.Context, tx *db.Tx, lines ...int64) ([]deposit.Credit, error) {
	return CreditsWhere(ctx, tx, `l.id = any($2) order by l.id`, lines)
}

// ListCredits returns up to limit credits in suspense whose lines come after the given one.
func ListCredits(ctx context.Context, tx *db.Tx, filter statementdb.Filter, after int64, limit int) ([]deposit.Credit, error) {
	where := filter.Condition()
	where.And(`l.id > ?`, after)
	return CreditsWhere(ctx, tx, where.Page(`l.id`, limit), where.Args...)
}

// TakenBy records that a transaction of another area has moved a credit out of suspense.
func TakenBy(ctx context.Context, tx *db.Tx, line int64, transaction ref.ID, outcome phrase.Message) error {
	credit, err := db.Only(Credits(ctx, tx, line))
	if err != nil {
		return err
	}
	if _, err := tx.Exec(ctx, `update suspense_credits set transaction_id = $2 where line_id = $1`, line, transaction); err != nil {
		return err
	}
	return leave(ctx, tx, credit, statement.Assigned, outcome)
}
