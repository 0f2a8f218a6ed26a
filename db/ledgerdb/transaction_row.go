package ledgerdb

import (
	"encoding/json"
	"time"

	"github.com/jackc/pgx/v5"

	"bursar/db"
	"bursar/domain/access"
	"bursar/domain/calendar"
	"bursar/domain/ledger"
	"bursar/domain/money"
	"bursar/domain/ref"
)

const selectTransactions = `
	select t.id, t.institution_id, t.bank_account_id, t.account_id, coalesce(t.from_id, 0), coalesce(t.to_id, 0),
		t.kind, t.state, t.version, t.amount, t.refunded, t.uncleared, t.limited, t.paid, t.got, t.original_id,
		t.memo, t.party, t.reference, t.category, t.batch_id, t.value_day, t.day, t.maker, t.approver, t.created_at, t.updated_at, t.seal
	from transactions t where t.institution_id = $1 and `

func scanTransaction(tx *db.Tx) pgx.RowToFunc[ledger.Transaction] {
	var (
		t         ledger.Transaction
		paid, got string
		sealed    []byte
	)
	fields := []any{
		db.IDField(&t.ID), (*int64)(&t.Institution), (*int64)(&t.BankAccount), (*int64)(&t.Account), (*int64)(&t.From), (*int64)(&t.To),
		(*string)(&t.Kind), (*string)(&t.State), &t.Version, (*int64)(&t.Amount), (*int64)(&t.Refunded), (*int64)(&t.Uncleared),
		&t.Limited, &paid, &got, db.IDField(&t.Original), &t.Memo, &t.Party, &t.Reference, &t.Category, db.IDField(&t.Batch),
		db.DayField(&t.ValueDay), db.DayField(&t.Day), &t.Maker, &t.Approver, &t.CreatedAt, &t.UpdatedAt, &sealed,
	}
	return func(row pgx.CollectableRow) (ledger.Transaction, error) {
		err := row.Scan(fields...)
		t.Paid, t.Got = decodeParts(paid, t.From, t.Amount), decodeParts(got, t.To, t.Amount)
		t.Broken = !tx.Keys.Check(t.Content(), sealed)
		return t, err
	}
}

// encodeParts leaves out the usual case: a side that is outside, or all personal.
func encodeParts(parts ledger.Parts, side ledger.AccountID, amount money.Amount) string {
	if side == 0 || len(parts) == 1 && parts[0] == (ledger.Part{Personal: amount}) {
		return ""
	}
	encoded, _ := json.Marshal(parts) // amounts and ids always encode
	return string(encoded)
}

func decodeParts(encoded string, side ledger.AccountID, amount money.Amount) (parts ledger.Parts) {
	if encoded == "" && side != 0 {
		return ledger.Parts{{Personal: amount}}
	}
	if encoded != "" {
		_ = json.Unmarshal([]byte(encoded), &parts) // what does not decode fails its seal
	}
	return parts
}

var transactionChanges = db.Table[ledger.Transaction]{Name: "transactions", Columns: []db.Column[ledger.Transaction]{
	db.ID("id", func(t *ledger.Transaction) ref.ID { return t.ID }),
	db.Text("state", func(t *ledger.Transaction) ledger.State { return t.State }),
	db.Int("version", func(t *ledger.Transaction) int { return t.Version }),
	db.Int("refunded", func(t *ledger.Transaction) money.Amount { return t.Refunded }),
	db.Int("uncleared", func(t *ledger.Transaction) money.Amount { return t.Uncleared }),
	db.Text("paid", func(t *ledger.Transaction) string { return encodeParts(t.Paid, t.From, t.Amount) }),
	db.Time("updated_at", func(t *ledger.Transaction) time.Time { return t.UpdatedAt }),
}}

var transactionTable = transactionChanges.With(
	db.Int("institution_id", func(t *ledger.Transaction) access.InstitutionID { return t.Institution }),
	db.Int("bank_account_id", func(t *ledger.Transaction) ledger.BankAccountID { return t.BankAccount }),
	db.Int("account_id", func(t *ledger.Transaction) ledger.AccountID { return t.Account }),
	db.IntOrNull("from_id", func(t *ledger.Transaction) ledger.AccountID { return t.From }),
	db.IntOrNull("to_id", func(t *ledger.Transaction) ledger.AccountID { return t.To }),
	db.Text("kind", func(t *ledger.Transaction) ledger.Kind { return t.Kind }),
	db.Int("amount", func(t *ledger.Transaction) money.Amount { return t.Amount }),
	db.Bool("limited", func(t *ledger.Transaction) bool { return t.Limited }),
	db.Text("got", func(t *ledger.Transaction) string { return encodeParts(t.Got, t.To, t.Amount) }),
	db.ID("original_id", func(t *ledger.Transaction) ref.ID { return t.Original }),
	db.Text("memo", func(t *ledger.Transaction) string { return t.Memo }),
	db.Text("party", func(t *ledger.Transaction) string { return t.Party }),
	db.Text("reference", func(t *ledger.Transaction) string { return t.Reference }),
	db.Text("category", func(t *ledger.Transaction) string { return t.Category }),
	db.ID("batch_id", func(t *ledger.Transaction) ref.ID { return t.Batch }),
	db.Day("value_day", func(t *ledger.Transaction) calendar.Day { return t.ValueDay }),
	db.Day("day", func(t *ledger.Transaction) calendar.Day { return t.Day }),
	db.Text("maker", func(t *ledger.Transaction) string { return t.Maker }),
	db.Text("approver", func(t *ledger.Transaction) string { return t.Approver }),
	db.Time("created_at", func(t *ledger.Transaction) time.Time { return t.CreatedAt }),
)
