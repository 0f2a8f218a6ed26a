package ledgerdb

import (
	"time"

	"github.com/jackc/pgx/v5"

	"bursar/db"
	"bursar/domain/access"
	"bursar/domain/calendar"
	"bursar/domain/ledger"
	"bursar/domain/money"
	"bursar/domain/ref"
	"bursar/domain/seal"
)

// sealed returns the table with a column that seals each row.
func sealed[R interface{ Content() seal.Content }](tx *db.Tx, table db.Table[R]) db.Table[R] {
	return table.With(db.Bytes("seal", func(row *R) []byte { return tx.Keys.Seal((*row).Content()) }))
}

const selectAccounts = `
	select a.id, a.institution_id, a.bank_account_id, a.kind, a.number, a.name, a.wing, a.status,
		a.personal, a.labour, a.frozen, a.book, a.in_transit, a.owed, a.spent, a.spent_month,
		a.stopped, a.entries, a.head, a.seal
	from accounts a where a.institution_id = $1 and `

func scanAccount(tx *db.Tx) pgx.RowToFunc[ledger.Account] {
	var (
		a      ledger.Account
		sealed []byte
	)
	// Plain pointers, made once, spare pgx its reflection on every row.
	fields := []any{
		(*int64)(&a.ID), (*int64)(&a.Institution), (*int64)(&a.BankAccount), (*string)(&a.Kind), &a.Number, &a.Name, &a.Wing, (*string)(&a.Status),
		(*int64)(&a.Personal), (*int64)(&a.Labour), (*int64)(&a.Frozen), (*int64)(&a.Book), (*int64)(&a.InTransit),
		(*int64)(&a.Owed), (*int64)(&a.Spent), db.DayField(&a.SpentMonth), &a.Stopped, &a.Entries, &a.Head, &sealed,
	}
	return func(row pgx.CollectableRow) (ledger.Account, error) {
		err := row.Scan(fields...)
		a.Broken = !tx.Keys.Check(a.Content(), sealed)
		return a, err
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

const (
	selectHolds = `
		select h.id, h.account_id, h.reason, h.reference, h.authority, h.expires_on, h.priority, h.share_percent, h.floor,
			h.personal, h.labour, h.wanted, h.unfunded, h.opened_at, h.seal
		from holds h where `
	oldestHoldFirst = ` order by h.opened_at, h.id`
	holdUpsert      = `on conflict (id) do update
		set personal = excluded.personal, labour = excluded.labour, wanted = excluded.wanted, unfunded = excluded.unfunded,
			expires_on = excluded.expires_on, seal = excluded.seal`
)

type sealedHold struct {
	ledger.Hold
	broken bool
}

func scanHold(tx *db.Tx) pgx.RowToFunc[sealedHold] {
	return func(row pgx.CollectableRow) (h sealedHold, err error) {
		var sealed []byte
		err = row.Scan(&h.ID, &h.Account, &h.Reason, &h.Reference, &h.Authority, &h.ExpiresOn, &h.Priority, &h.SharePercent, &h.Floor,
			&h.Personal, &h.Labour, &h.Wanted, &h.Unfunded, &h.OpenedAt, &sealed)
		h.broken = !tx.Keys.Check(h.Content(), sealed)
		return h, err
	}
}

// attachHolds gives each account its holds, and marks it broken if they do not
// bear out its balances.
func attachHolds(accounts []ledger.Account, holds []sealedHold) {
	byAccount := map[ledger.AccountID][]sealedHold{}
	for _, hold := range holds {
		byAccount[hold.Account] = append(byAccount[hold.Account], hold)
	}
	for i := range accounts {
		account := &accounts[i]
		for _, hold := range byAccount[account.ID] {
			account.Holds, account.Broken = append(account.Holds, hold.Hold), account.Broken || hold.broken
		}
		account.Broken = account.Broken || account.Check() != nil
	}
}

var holdTable = db.Table[ledger.Hold]{Name: "holds", Columns: []db.Column[ledger.Hold]{
	db.ID("id", func(h *ledger.Hold) ref.ID { return h.ID }),
	db.Int("account_id", func(h *ledger.Hold) ledger.AccountID { return h.Account }),
	db.Text("reason", func(h *ledger.Hold) ledger.HoldReason { return h.Reason }),
	db.Text("reference", func(h *ledger.Hold) string { return h.Reference }),
	db.Text("authority", func(h *ledger.Hold) string { return h.Authority }),
	db.Day("expires_on", func(h *ledger.Hold) calendar.Day { return h.ExpiresOn }),
	db.Int("priority", func(h *ledger.Hold) int { return h.Priority }),
	db.Int("share_percent", func(h *ledger.Hold) int { return h.SharePercent }),
	db.Int("floor", func(h *ledger.Hold) money.Amount { return h.Floor }),
	db.Int("personal", func(h *ledger.Hold) money.Amount { return h.Personal }),
	db.Int("labour", func(h *ledger.Hold) money.Amount { return h.Labour }),
	db.Int("wanted", func(h *ledger.Hold) money.Amount { return h.Wanted }),
	db.Int("unfunded", func(h *ledger.Hold) money.Amount { return h.Unfunded }),
	db.Time("opened_at", func(h *ledger.Hold) time.Time { return h.OpenedAt }),
}}
