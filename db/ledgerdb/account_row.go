package ledgerdb

import (
	"github.com/jackc/pgx/v5"

	"bursar/db"
	"bursar/domain/access"
	"bursar/domain/calendar"
	"bursar/domain/ledger"
	"bursar/domain/money"
	"bursar/domain/seal"
)

// sealed returns the table with a column that seals each row.
func sealed[R interface{ Content() seal.Content }](tx *db.Tx, table db.Table[R]) db.Table[R] {
	return table.With(db.Bytes("seal", func(row *R) []byte { return tx.Keys.Seal((*row).Content()) }))
}

// accountFields are plain pointers, which spare pgx its reflection on every row.
func accountFields(a *ledger.Account, sealed *[]byte) db.Fields {
	return db.Fields{
		db.Into(`a.id`, (*int64)(&a.ID)),
		db.Into(`a.institution_id`, (*int64)(&a.Institution)),
		db.Into(`a.bank_account_id`, (*int64)(&a.BankAccount)),
		db.Into(`a.kind`, (*string)(&a.Kind)),
		db.Into(`a.number`, &a.Number),
		db.Into(`a.name`, &a.Name),
		db.Into(`a.wing`, &a.Wing),
		db.Into(`a.status`, (*string)(&a.Status)),
		db.Into(`a.personal`, (*int64)(&a.Personal)),
		db.Into(`a.labour`, (*int64)(&a.Labour)),
		db.Into(`a.frozen`, (*int64)(&a.Frozen)),
		db.Into(`a.book`, (*int64)(&a.Book)),
		db.Into(`a.in_transit`, (*int64)(&a.InTransit)),
		db.Into(`a.owed`, (*int64)(&a.Owed)),
		db.Into(`a.spent`, (*int64)(&a.Spent)),
		db.Into(`a.spent_month`, db.DayField(&a.SpentMonth)),
		db.Into(`a.stopped`, &a.Stopped),
		db.Into(`a.entries`, &a.Entries),
		db.Into(`a.head`, &a.Head),
		db.Into(`a.seal`, sealed),
	}
}

var selectAccounts = `select ` + accountFields(new(ledger.Account), nil).SQL() + ` from accounts a where a.institution_id = $1 and `

func scanAccount(tx *db.Tx) pgx.RowToFunc[ledger.Account] {
	var (
		a      ledger.Account
		sealed []byte
	)
	targets := accountFields(&a, &sealed).Targets()
	return func(row pgx.CollectableRow) (ledger.Account, error) {
		if err := row.Scan(targets...); err != nil {
			return ledger.Account{}, err
		}
		a.Broken = !tx.Keys.Check(a.Content(), sealed)
		return a, nil
	}
}

var accountChanges = db.Table[ledger.Account]{Name: "accounts", Columns: []db.Column[ledger.Account]{
	db.Int("id", func(a *ledger.Account) ledger.AccountID { return a.ID }),
	db.Text("name", func(a *ledger.Account) string { return a.Name }),
	db.Text("wing", func(a *ledger.Account) string { return a.Wing }),
	db.Text("status", func(a *ledger.Account) ledger.Status { return a.Status }),
	db.Int("personal", func(a *ledger.Account) money.Amount { return a.Personal }),
	db.Int("labour", func(a *ledger.Account) money.Amount { return a.Labour }),
	db.Int("frozen", func(a *ledger.Account) money.Amount { return a.Frozen }),
	db.Int("book", func(a *ledger.Account) money.Amount { return a.Book }),
	db.Int("in_transit", func(a *ledger.Account) money.Amount { return a.InTransit }),
	db.Int("owed", func(a *ledger.Account) money.Amount { return a.Owed }),
	db.Int("spent", func(a *ledger.Account) money.Amount { return a.Spent }),
	db.Day("spent_month", func(a *ledger.Account) calendar.Day { return a.SpentMonth }),
	db.Bool("stopped", func(a *ledger.Account) bool { return a.Stopped }),
	db.Int("entries", func(a *ledger.Account) int64 { return a.Entries }),
	db.Bytes("head", func(a *ledger.Account) []byte { return a.Head }),
}}

var accountTable = accountChanges.With(
	db.Int("institution_id", func(a *ledger.Account) access.InstitutionID { return a.Institution }),
	db.Int("bank_account_id", func(a *ledger.Account) ledger.BankAccountID { return a.BankAccount }),
	db.Text("kind", func(a *ledger.Account) ledger.AccountKind { return a.Kind }),
	db.Text("number", func(a *ledger.Account) string { return a.Number }),
)
