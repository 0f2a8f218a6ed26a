package statementdb

import (
	"context"
	"time"

	"bursar/db"
	"bursar/domain/ledger"
	"bursar/domain/money"
	"bursar/domain/phrase"
	"bursar/domain/seal"
	"bursar/domain/statement"
)

const (
	ofInstitution  = `bank_account_id in (select id from bank_accounts where institution_id = $1)`
	selectReadings = `select bank_account_id, read_at, balance, partial, last_line_id, seal from balance_readings where `
)

var statementFields = db.Row[statementRow](func(r *statementRow) db.Fields {
	return db.Fields{
		db.Into("bank_account_id", &r.bank), db.Into("from_day", &r.From), db.Into("to_day", &r.To), db.Into("whole_through", &r.WholeThrough),
		db.Into("dated", &r.Dated), db.Into("starts_mid_day", &r.StartsMidDay), db.Into("opening", &r.opening), db.Into("closing", &r.closing),
		db.Into("coalesce(first_line_id, 0)", &r.first), db.Into("coalesce(last_line_id, 0)", &r.last),
	}
})

var selectStatements = `select ` + statementFields.SQL() + `, seal from statements where `

func withFigure(content seal.Content, figure *money.Amount) seal.Content {
	if figure == nil {
		return content.Bool(false)
	}
	return content.Bool(true).Int(int64(*figure))
}

var statementSeals = db.Seals[statementRow]{
	Content: func(r statementRow) seal.Content {
		content := seal.Of("statement/1")
		if r.StartsMidDay {
			content = seal.Of("statement from mid-day/1")
		}
		content = content.Int(int64(r.bank)).Int(int64(r.From)).Int(int64(r.To)).Int(int64(r.WholeThrough)).Bool(r.Dated)
		return withFigure(withFigure(content, r.opening), r.closing).Int(r.first).Int(r.last)
	},
	Name: func(r statementRow) phrase.Message { return phrase.Say("The statement from {0} to {1}", r.From, r.To) },
	Scan: statementFields.Scan,
}

// checkStatements refuses to go by a bank account's statements if one was changed.
func checkStatements(ctx context.Context, tx *db.Tx, bank ledger.BankAccountID) error {
	_, err := statementSeals.All(ctx, tx, selectStatements+`bank_account_id = $1`, bank)
	return err
}

type readingRow struct {
	Bank ledger.BankAccountID
	statement.Reading
}

var readingSeals = db.Seals[readingRow]{
	Content: func(r readingRow) seal.Content {
		return withFigure(seal.Of("reading/1").Int(int64(r.Bank)).Int(r.At.UnixMicro()), r.Balance).Bool(r.Partial).Int(r.LastLine)
	},
	Name: func(r readingRow) phrase.Message {
		return phrase.Say("The balance read at {0}", r.At.UTC().Format(time.RFC3339))
	},
}

// VerifyFigures is the db.Check of the balances that the bank has stated, in statements and readings.
func VerifyFigures(ctx context.Context, tx *db.Tx) ([]phrase.Message, error) {
	return db.Faults(ctx, tx, statementSeals.Check(selectStatements+ofInstitution), readingSeals.Check(selectReadings+ofInstitution))
}
