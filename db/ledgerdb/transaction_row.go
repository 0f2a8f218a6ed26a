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

// transactionRow is a transaction as it is stored.
type transactionRow struct {
	ledger.Transaction
	paid, got string
	sealed    []byte
}

func (t *transactionRow) fields() db.Fields {
	return db.Fields{
		db.Into(`t.id`, db.IDField(&t.ID)),
		db.Into(`t.institution_id`, (*int64)(&t.Institution)),
		db.Into(`t.bank_account_id`, (*int64)(&t.BankAccount)),
		db.Into(`t.account_id`, (*int64)(&t.Account)),
		db.Into(`coalesce(t.from_id, 0)`, (*int64)(&t.From)),
		db.Into(`coalesce(t.to_id, 0)`, (*int64)(&t.To)),
		db.Into(`t.kind`, (*string)(&t.Kind)),
		db.Into(`t.state`, (*string)(&t.State)),
		db.Into(`t.version`, &t.Version),
		db.Into(`t.amount`, (*int64)(&t.Amount)),
		db.Into(`t.refunded`, (*int64)(&t.Refunded)),
		db.Into(`t.uncleared`, (*int64)(&t.Uncleared)),
		db.Into(`t.limited`, &t.Limited),
		db.Into(`t.paid`, &t.paid),
		db.Into(`t.got`, &t.got),
		db.Into(`t.original_id`, db.IDField(&t.Original)),
		db.Into(`t.memo`, &t.Memo),
		db.Into(`t.party`, &t.Party),
		db.Into(`t.reference`, &t.Reference),
		db.Into(`t.category`, &t.Category),
		db.Into(`t.batch_id`, db.IDField(&t.Batch)),
		db.Into(`t.value_day`, db.DayField(&t.ValueDay)),
		db.Into(`t.day`, db.DayField(&t.Day)),
		db.Into(`t.maker`, &t.Maker),
		db.Into(`t.approver`, &t.Approver),
		db.Into(`t.created_at`, &t.CreatedAt),
		db.Into(`t.updated_at`, &t.UpdatedAt),
		db.Into(`t.seal`, &t.sealed),
	}
}

var selectTransactions = `select ` + new(transactionRow).fields().SQL() + ` from transactions t where t.institution_id = $1 and `

func scanTransaction(tx *db.Tx) pgx.RowToFunc[ledger.Transaction] {
	var t transactionRow
	targets := t.fields().Targets()
	return func(row pgx.CollectableRow) (ledger.Transaction, error) {
		if err := row.Scan(targets...); err != nil {
			return ledger.Transaction{}, err
		}
		t.Paid, t.Got = decodeParts(t.paid, t.From, t.Amount), decodeParts(t.got, t.To, t.Amount)
		t.Broken = !tx.Keys.Check(t.Content(), t.sealed)
		return t.Transaction, nil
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
