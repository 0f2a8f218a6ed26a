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

// Days come as counts from 0001-01-01, which is how calendar.Day has them, and
// quicker to read than dates when there are millions.
const selectEntries = `
	select e.account_id, e.seq, e.bank_account_id, e.transaction_id, e.personal, e.labour, e.frozen, e.book, e.in_transit,
		e.bank, e.book_after, e.day - date '0001-01-01' + 1, e.value_day - date '0001-01-01' + 1, e.at, e.seal
	from entries e where `

func entryFields(e *ledger.Entry, sealed *[]byte) []any {
	return []any{
		(*int64)(&e.Account), &e.Seq, (*int64)(&e.BankAccount), (*[16]byte)(&e.Transaction),
		(*int64)(&e.Personal), (*int64)(&e.Labour), (*int64)(&e.Frozen), (*int64)(&e.Book), (*int64)(&e.InTransit),
		(*int64)(&e.Bank), (*int64)(&e.BookAfter), (*int32)(&e.Day), (*int32)(&e.ValueDay), &e.At, sealed,
	}
}

// EntriesWhere returns the entries, aliased e, that meet a condition, which may end
// in ORDER BY and LIMIT. Entries carry no institution: name accounts or
// transactions that are known to be the actor's.
func EntriesWhere(ctx context.Context, tx *db.Tx, condition string, args ...any) ([]ledger.Entry, error) {
	return db.Collect(ctx, tx, func(row pgx.CollectableRow) (entry ledger.Entry, err error) {
		err = row.Scan(entryFields(&entry, new([]byte))...)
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
