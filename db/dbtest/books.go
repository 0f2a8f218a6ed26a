package dbtest

import (
	"cmp"
	"context"
	"crypto/rand"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"bursar/db"
	"bursar/db/admindb"
	"bursar/db/discrepancydb"
	"bursar/db/ledgerdb"
	"bursar/domain/access"
	"bursar/domain/calendar"
	"bursar/domain/discrepancy"
	"bursar/domain/ledger"
	"bursar/domain/money"
	"bursar/domain/ref"
	"bursar/domain/seal"
	"bursar/domain/settings"
)

// OpeningDate is the day on whose end the books open.
var OpeningDate = calendar.Date(2025, time.November, 30)

// Books is one institution, in CNY and Asia/Shanghai, with a pooled bank account
// numbered 1000000001. When the test ends, the books must verify.
type Books struct {
	DB                        *db.DB
	Bank                      ledger.BankAccount
	Clerk, Supervisor, System access.Actor
	// Tampered turns the final verification off, for a test that damages the books.
	Tampered bool

	tb testing.TB
}

// Prisoner describes an account to open, with amounts as people write them.
func Prisoner(number, personal, labour string) ledgerdb.NewAccount {
	return ledgerdb.NewAccount{Number: number, Name: "示例" + number, Personal: money.MustParse(personal), Labour: money.MustParse(labour)}
}

// NewBooks returns books in a database of their own, with the accounts opened.
func NewBooks(tb testing.TB, accounts ...ledgerdb.NewAccount) *Books {
	tb.Helper()
	database, err := db.Open(tb.Context(), URL(tb), seal.Generate())
	require.NoError(tb, err)
	tb.Cleanup(database.Close)
	zone, err := time.LoadLocation("Asia/Shanghai")
	require.NoError(tb, err)
	require.NoError(tb, database.Write(tb.Context(), access.Operator(0), func(tx *db.Tx) error {
		return admindb.Install(tb.Context(), tx, "CNY", zone)
	}))
	return (&Books{DB: database, tb: tb}).Another("P01", "1000000001", accounts...)
}

// Another returns the books of a further institution in the same database.
func (b *Books) Another(code, bankAccount string, accounts ...ledgerdb.NewAccount) *Books {
	b.tb.Helper()
	added, err := db.Write(b.tb.Context(), b.DB, access.Operator(0), func(tx *db.Tx) (admindb.Institution, error) {
		return admindb.AddInstitution(b.tb.Context(), tx, code, "示例监狱"+code)
	})
	require.NoError(b.tb, err)
	books := &Books{
		DB: b.DB, tb: b.tb, System: access.System(added.ID),
		Clerk: access.Staff(added.ID, "clerk", access.Clerk), Supervisor: access.Staff(added.ID, "supervisor", access.Supervisor),
	}
	books.Bank = books.AddBank(ledger.BankAccount{Number: bankAccount, Kind: ledger.Pooled, Channel: "farm"}, accounts...)
	b.tb.Cleanup(func() {
		if !books.Tampered && !b.tb.Failed() {
			require.Empty(b.tb, books.Faults())
		}
	})
	return books
}

// AddBank adds a bank account whose opening balance is that of the accounts.
func (b *Books) AddBank(bank ledger.BankAccount, accounts ...ledgerdb.NewAccount) ledger.BankAccount {
	b.tb.Helper()
	bank.Bank, bank.DeviceCode = cmp.Or(bank.Bank, "SCB"), cmp.Or(bank.DeviceCode, "TH-0001")
	bank.OpeningDate = cmp.Or(bank.OpeningDate, OpeningDate)
	for _, account := range accounts {
		bank.OpeningBalance += account.Personal + account.Labour + account.Frozen
	}
	b.Do(b.System, func(tx *db.Tx) (err error) {
		if bank, err = ledgerdb.AddBankAccount(b.tb.Context(), tx, bank); err != nil {
			return err
		}
		for i := range accounts {
			accounts[i].BankAccount = bank.ID
		}
		_, err = ledgerdb.OpenAccounts(b.tb.Context(), tx, accounts...)
		return err
	})
	return bank
}

// Do runs work in a transaction, which must commit.
func (b *Books) Do(actor access.Actor, work func(*db.Tx) error) {
	b.tb.Helper()
	require.NoError(b.tb, b.DB.Write(b.tb.Context(), actor, work))
}

// Get reads something from the books, which must succeed.
func Get[T any](b *Books, read func(*db.Tx) (T, error)) T {
	b.tb.Helper()
	// The test's own context has ended by the time of the final verification.
	value, err := db.Read(context.WithoutCancel(b.tb.Context()), b.DB, b.System, read)
	require.NoError(b.tb, err)
	return value
}

// Post posts an order as the clerk.
func (b *Books) Post(order ledger.Order) (ledger.Result, error) {
	return db.Write(b.tb.Context(), b.DB, b.Clerk, func(tx *db.Tx) (ledger.Result, error) {
		return ledgerdb.PostOne(b.tb.Context(), tx, order)
	})
}

// MustPost is Post for an order that must succeed.
func (b *Books) MustPost(order ledger.Order) ledger.Transaction {
	b.tb.Helper()
	result, err := b.Post(order)
	require.NoError(b.tb, err)
	return result.Transaction
}

// Set changes the institution's settings.
func (b *Books) Set(change func(*settings.Settings)) {
	b.tb.Helper()
	b.Do(b.System, func(tx *db.Tx) error {
		next := tx.Settings
		change(&next)
		return admindb.SaveSettings(b.tb.Context(), tx, next)
	})
}

// Account returns an account as it stands, with its holds.
func (b *Books) Account(number string) ledger.Account {
	b.tb.Helper()
	return Get(b, func(tx *db.Tx) (ledger.Account, error) {
		account, err := ledgerdb.AccountByNumber(b.tb.Context(), tx, number)
		if err != nil {
			return account, err
		}
		return ledgerdb.WithHolds(b.tb.Context(), tx, account)
	})
}

// House returns one of the first bank account's house accounts.
func (b *Books) House(kind ledger.AccountKind) ledger.Account {
	b.tb.Helper()
	return b.Account(b.Bank.Number + "-" + string(kind))
}

// Transaction returns a transaction as it stands.
func (b *Books) Transaction(id ref.ID) ledger.Transaction {
	b.tb.Helper()
	return Get(b, func(tx *db.Tx) (ledger.Transaction, error) { return ledgerdb.Transaction(b.tb.Context(), tx, id) })
}

// Discrepancies returns the open discrepancies.
func (b *Books) Discrepancies() []discrepancy.Discrepancy {
	b.tb.Helper()
	return Get(b, func(tx *db.Tx) ([]discrepancy.Discrepancy, error) {
		return discrepancydb.Where(b.tb.Context(), tx, `d.closed_at is null order by d.id`)
	})
}

// Faults verifies the books and returns what is wrong, in English.
func (b *Books) Faults() []string {
	b.tb.Helper()
	faults := Get(b, func(tx *db.Tx) ([]ledgerdb.Fault, error) {
		ctx := context.WithoutCancel(b.tb.Context())
		accounts, err := ledgerdb.VerifyPast(ctx, tx, nil, func(ledger.Mark) {})
		if err != nil {
			return nil, err
		}
		transactions, err := ledgerdb.VerifyTransactions(ctx, tx)
		if err != nil {
			return nil, err
		}
		return append(accounts.Faults, transactions.Faults...), nil
	})
	return db.Map(faults, func(fault ledgerdb.Fault) string { return fault.Account + ": " + fault.Message.String() })
}

// NewID returns an id that no order has used.
func NewID() (id ref.ID) {
	rand.Read(id[:])
	return id
}
