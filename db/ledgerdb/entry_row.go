package ledgerdb

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5"

	"bursar/db"
	"bursar/domain/calendar"
	"bursar/domain/ledger"
	"bursar/domain/money"
	"bursar/domain/ref"
)

// entryFields reads days as counts from 0001-01-01, which is how calendar.Day has them, and
// quicker than dates when there are millions.
func entryFields(e *ledger.Entry, sealed *[]byte) db.Fields {
	return db.Fields{
		db.Into(`e.account_id`, (*int64)(&e.Account)),
		db.Into(`e.seq`, &e.Seq),
		db.Into(`e.bank_account_id`, (*int64)(&e.BankAccount)),
		db.Into(`e.transaction_id`, (*[16]byte)(&e.Transaction)),
		db.Into(`e.personal`, (*int64)(&e.Personal)),
		db.Into(`e.labour`, (*int64)(&e.Labour)),
		db.Into(`e.frozen`, (*int64)(&e.Frozen)),
		db.Into(`e.book`, (*int64)(&e.Book)),
		db.Into(`e.in_transit`, (*int64)(&e.InTransit)),
		db.Into(`e.bank`, (*int64)(&e.Bank)),
		db.Into(`e.book_after`, (*int64)(&e.BookAfter)),
		db.Into(`e.day - date '0001-01-01' + 1`, (*int32)(&e.Day)),
		db.Into(`e.value_day - date '0001-01-01' + 1`, (*int32)(&e.ValueDay)),
		db.Into(`e.at`, &e.At),
		db.Into(`e.seal`, sealed),
	}
}

var selectEntries = `select ` + entryFields(new(ledger.Entry), nil).SQL() + ` from entries e where `

// EntriesWhere returns the entries, aliased e, that meet a condition, which may end
// in ORDER BY and LIMIT. Entries carry no institution: name accounts or
// transactions that are known to be the actor's.
func EntriesWhere(ctx context.Context, tx *db.Tx, condition string, args ...any) ([]ledger.Entry, error) {
	var entry ledger.Entry
	targets := entryFields(&entry, new([]byte)).Targets()
	return db.Collect(ctx, tx, func(row pgx.CollectableRow) (ledger.Entry, error) {
		err := row.Scan(targets...)
		return entry, err
	}, selectEntries+condition, args...)
}

var entryTable = db.Table[ledger.Entry]{Name: "entries", Columns: []db.Column[ledger.Entry]{
	db.Int("account_id", func(e *ledger.Entry) ledger.AccountID { return e.Account }),
	db.Int("seq", func(e *ledger.Entry) int64 { return e.Seq }),
	db.Int("bank_account_id", func(e *ledger.Entry) ledger.BankAccountID { return e.BankAccount }),
	db.ID("transaction_id", func(e *ledger.Entry) ref.ID { return e.Transaction }),
	db.Int("personal", func(e *ledger.Entry) money.Amount { return e.Personal }),
	db.Int("labour", func(e *ledger.Entry) money.Amount { return e.Labour }),
	db.Int("frozen", func(e *ledger.Entry) money.Amount { return e.Frozen }),
	db.Int("book", func(e *ledger.Entry) money.Amount { return e.Book }),
	db.Int("in_transit", func(e *ledger.Entry) money.Amount { return e.InTransit }),
	db.Int("bank", func(e *ledger.Entry) money.Amount { return e.Bank }),
	db.Int("book_after", func(e *ledger.Entry) money.Amount { return e.BookAfter }),
	db.Day("day", func(e *ledger.Entry) calendar.Day { return e.Day }),
	db.Day("value_day", func(e *ledger.Entry) calendar.Day { return e.ValueDay }),
	db.Time("at", func(e *ledger.Entry) time.Time { return e.At }),
}}
