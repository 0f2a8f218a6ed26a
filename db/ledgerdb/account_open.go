package ledgerdb

import (
	"context"
	"maps"
	"slices"

	"bursar/db"
	"bursar/domain/fault"
	"bursar/domain/ledger"
	"bursar/domain/money"
	"bursar/domain/phrase"
)

// NewAccount is a prisoner's account to be opened, with any money that the bank
// account's opening balance holds for it.
type NewAccount struct {
	BankAccount ledger.BankAccountID
	Number      string
	Name        string
	Wing        string

	Personal money.Amount
	Labour   money.Amount
	// Frozen comes on top of the other two, and goes to personal when released.
	Frozen money.Amount
}

// OpenAccounts opens prisoners' accounts and returns their ids, in order.
func OpenAccounts(ctx context.Context, tx *db.Tx, asked ...NewAccount) ([]ledger.AccountID, error) {
	accounts := make([]ledger.Account, len(asked))
	for i, one := range asked {
		if err := ledger.CheckProfile(one.Number, one.Name, one.Wing); err != nil {
			return nil, err
		}
		if min(one.Personal, one.Labour, one.Frozen) < 0 {
			return nil, fault.Invalid("invalid_amount", "The opening balances of account {0} may not be negative.", one.Number)
		}
		accounts[i] = ledger.Account{BankAccount: one.BankAccount, Kind: ledger.Prisoner, Number: one.Number, Name: one.Name, Wing: one.Wing}
	}
	banks, err := lockForOpening(ctx, tx, accounts)
	if err != nil {
		return nil, err
	}
	if err := insertAccounts(ctx, tx, accounts); err != nil {
		return nil, err
	}

	var orders []ledger.Order
	for i, account := range accounts {
		tx.Audit(AboutAccount(account.ID), "account.opened", phrase.Say("Account opened for {0}.", account.Name))
		orders = append(orders, openingOrders(tx, account.ID, asked[i], banks[account.BankAccount])...)
	}
	for chunk := range slices.Chunk(orders, MaxOrders) {
		if _, err := Post(ctx, tx, chunk...); err != nil {
			return nil, err
		}
	}
	return db.Map(accounts, func(a ledger.Account) ledger.AccountID { return a.ID }), nil
}

// lockForOpening refuses a number that is taken, and a second prisoner at a
// dedicated bank account.
func lockForOpening(ctx context.Context, tx *db.Tx, accounts []ledger.Account) (map[ledger.BankAccountID]ledger.BankAccount, error) {
	joining := map[ledger.BankAccountID]int{}
	for _, account := range accounts {
		joining[account.BankAccount]++
	}
	banks := map[ledger.BankAccountID]ledger.BankAccount{}
	for _, id := range slices.Sorted(maps.Keys(joining)) {
		bank, err := LockBankAccount(ctx, tx, id)
		if err != nil {
			return nil, err
		}
		banks[id] = bank
		if bank.Kind != ledger.Dedicated {
			continue
		}
		present, err := db.Value[int](ctx, tx, `select count(*) from accounts where bank_account_id = $1 and kind = 'prisoner'`, id)
		if err != nil {
			return nil, err
		}
		if present+joining[id] > 1 {
			return nil, fault.Invalid("dedicated_in_use", "Bank account {0} is dedicated to one prisoner.", bank.Number).On("bank_account")
		}
	}
	// No index knows that 01001 is 1001, so admissions run one at a time.
	if _, err := tx.Exec(ctx, `select pg_advisory_xact_lock(hashtextextended('account numbers', $1))`, tx.Institution()); err != nil {
		return nil, err
	}
	numbers, err := Numbers(ctx, tx)
	if err != nil {
		return nil, err
	}
	for _, account := range accounts {
		if err := numbers.Add(account.Number); err != nil {
			return nil, err
		}
	}
	return banks, nil
}

// Numbers returns the numbers of all the institution's accounts.
func Numbers(ctx context.Context, tx *db.Tx) (ledger.Numbers, error) {
	stored, err := db.Values[string](ctx, tx, `select number from accounts where institution_id = $1 order by id`, tx.Institution())
	if err != nil {
		return nil, err
	}
	return ledger.NumbersOf(stored), nil
}

// insertAccounts stores empty accounts. It draws their ids first, since the seal
// covers them.
func insertAccounts(ctx context.Context, tx *db.Tx, accounts []ledger.Account) error {
	ids, err := db.Values[ledger.AccountID](ctx, tx, `select nextval('accounts_id_seq') from generate_series(1, $1)`, len(accounts))
	if err != nil {
		return err
	}
	for i := range accounts {
		accounts[i].ID, accounts[i].Institution, accounts[i].Status = ids[i], tx.Institution(), ledger.Active
	}
	err = sealed(tx, accountTable).Insert(ctx, tx, accounts)
	if db.IsUniqueViolation(err) {
		return db.ErrRaced
	}
	return err
}

func openingOrders(tx *db.Tx, id ledger.AccountID, account NewAccount, bank ledger.BankAccount) []ledger.Order {
	opening := ledger.Opening{Account: id, Day: bank.OpeningDate, Personal: account.Personal, Labour: account.Labour, Frozen: account.Frozen}
	return opening.Orders(tx.DerivedID("opening", account.Number), tx.DerivedID("opening hold", account.Number))
}
