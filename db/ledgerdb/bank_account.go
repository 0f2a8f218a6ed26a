package ledgerdb

import (
	"cmp"
	"context"
	"errors"

	"github.com/jackc/pgx/v5"

	"bursar/db"
	"bursar/domain/access"
	"bursar/domain/fault"
	"bursar/domain/ledger"
	"bursar/domain/phrase"
)

const selectBankAccounts = `
	select id, institution_id, number, bank, kind, channel, device_code, opening_date, opening_balance, seal
	from bank_accounts where institution_id = $1 `

var bankSeals = db.Seals[ledger.BankAccount]{
	Content: ledger.BankAccount.Content,
	Name:    func(b ledger.BankAccount) phrase.Message { return phrase.Say("Bank account {0}", b.Number) },
}

// VerifyBankAccounts is the db.Check of their seals.
func VerifyBankAccounts(ctx context.Context, tx *db.Tx) ([]phrase.Message, error) {
	return bankSeals.Verify(ctx, tx, selectBankAccounts+`order by number`, tx.Institution())
}

// AddBankAccount stores a bank account, with its house accounts, and returns it
// with its id. The opening balances of its accounts must add up to its own.
func AddBankAccount(ctx context.Context, tx *db.Tx, bank ledger.BankAccount) (ledger.BankAccount, error) {
	if err := fault.RequireText("number", bank.Number, ledger.MaxNumberLength); err != nil {
		return bank, err
	}
	bank.Institution = tx.Institution()
	err := tx.QueryRow(ctx, `
		insert into bank_accounts (institution_id, number, bank, kind, channel, device_code, opening_date, opening_balance, seal)
		values ($1, $2, $3, $4, $5, $6, $7, $8, '') on conflict do nothing returning id`,
		bank.Institution, bank.Number, bank.Bank, bank.Kind, bank.Channel, bank.DeviceCode, bank.OpeningDate, bank.OpeningBalance,
	).Scan(&bank.ID)
	if errors.Is(err, pgx.ErrNoRows) {
		return bank, fault.On("number", cmp.Or(CheckNewBankAccount(ctx, tx, bank.Number), err))
	}
	if err != nil {
		return bank, err
	}
	if _, err := tx.Exec(ctx, `update bank_accounts set seal = $2 where id = $1`, bank.ID, bankSeals.Of(tx, bank)); err != nil {
		return bank, err
	}
	tx.Audit(AboutBankAccount(bank.ID), "bank_account.added", phrase.Say("Bank account {0} added, with {1} on {2}.", bank.Number, bank.OpeningBalance, bank.OpeningDate))
	return bank, insertAccounts(ctx, tx, db.Map(ledger.HouseKinds, bank.House))
}

// CheckNewBankAccount refuses a number that any institution has, however it is grouped.
func CheckNewBankAccount(ctx context.Context, tx *db.Tx, number string) error {
	taken, err := db.Value[bool](ctx, tx, `select exists (select from bank_accounts where plain_number(number) = plain_number($1))`, number)
	if err != nil {
		return err
	}
	if taken {
		return fault.Conflict("duplicate_bank_account", "Bank account {0} already exists.", number)
	}
	return nil
}

// AboutBankAccount is the subject of a bank account's timeline.
func AboutBankAccount(id ledger.BankAccountID) db.Subject { return db.About("bank_account", id) }

// BankAccounts returns the institution's bank accounts by number, as they are found.
func BankAccounts(ctx context.Context, tx *db.Tx) ([]ledger.BankAccount, error) {
	return bankSeals.AsFound(ctx, tx, selectBankAccounts+`order by number`, tx.Institution())
}

// BankAccountAsFound is BankAccount for a page, which must open even if the seal is broken.
func BankAccountAsFound(ctx context.Context, tx *db.Tx, id ledger.BankAccountID) (ledger.BankAccount, error) {
	return db.Only(bankSeals.AsFound(ctx, tx, selectBankAccounts+`and id = $2`, tx.Institution(), id))
}

// BankAccount returns a bank account, or db.ErrNotFound. It refuses one whose seal is broken.
func BankAccount(ctx context.Context, tx *db.Tx, id ledger.BankAccountID) (ledger.BankAccount, error) {
	return db.Only(bankSeals.All(ctx, tx, selectBankAccounts+`and id = $2`, tx.Institution(), id))
}

// LockBankAccount is BankAccount for work on its statement lines, of which only
// one runs at a time. It comes before Post's locks, and stops no posting.
func LockBankAccount(ctx context.Context, tx *db.Tx, id ledger.BankAccountID) (ledger.BankAccount, error) {
	return db.Only(bankSeals.All(ctx, tx, selectBankAccounts+`and id = $2 for no key update`, tx.Institution(), id))
}

// BankAccountByNumber returns the institution's bank account with the number.
func BankAccountByNumber(ctx context.Context, tx *db.Tx, number string) (ledger.BankAccount, error) {
	bank, err := db.Only(bankSeals.All(ctx, tx, selectBankAccounts+`and number = $2`, tx.Institution(), number))
	return bank, unknownBankAccount(number, err)
}

// InstitutionOfBankAccount says whose a bank account is, for a command that is
// given only its number.
func InstitutionOfBankAccount(ctx context.Context, tx *db.Tx, number string) (access.InstitutionID, error) {
	id, err := db.Value[access.InstitutionID](ctx, tx, `select institution_id from bank_accounts where number = $1`, number)
	return id, unknownBankAccount(number, err)
}

// CodeUnknownBankAccount is the code of the refusal of a number that names no bank account.
const CodeUnknownBankAccount = "unknown_bank_account"

func unknownBankAccount(number string, err error) error {
	if errors.Is(err, db.ErrNotFound) {
		return fault.NotFound(CodeUnknownBankAccount, "There is no bank account {0}.", number).On("bank_account")
	}
	return err
}
