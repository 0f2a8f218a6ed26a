package ledgerdb

import (
	"context"
	"slices"

	"bursar/db"
	"bursar/domain/ledger"
	"bursar/domain/money"
)

// ListBankAccounts returns up to limit bank accounts whose numbers hold the digits
// and come after the given one. The kind may be empty.
func ListBankAccounts(ctx context.Context, tx *db.Tx, digits string, kind ledger.BankAccountKind, after string, limit int) ([]ledger.ListedBankAccount, error) {
	banks, err := bankSeals.AsFound(ctx, tx,
		selectBankAccounts+`and strpos(number, $2) > 0 and $3 in ('', kind) and number > $4 order by number limit $5`,
		tx.Institution(), digits, string(kind), after, limit)
	if err != nil {
		return nil, err
	}
	return WithTotals(ctx, tx, banks...)
}

// WithTotals adds up the accounts that each bank account holds.
func WithTotals(ctx context.Context, tx *db.Tx, banks ...ledger.BankAccount) ([]ledger.ListedBankAccount, error) {
	type group struct {
		Bank      ledger.BankAccountID
		Prisoners bool
		ledger.Totals
	}
	ids := db.Map(banks, func(b ledger.BankAccount) ledger.BankAccountID { return b.ID })
	groups, err := db.All[group](ctx, tx, `
		select a.bank_account_id, a.kind = 'prisoner', `+accountSums+` from accounts a
		where a.institution_id = $1 and a.bank_account_id = any($2) group by 1, 2`, tx.Institution(), ids)
	if err != nil {
		return nil, err
	}
	listed := db.Map(banks, func(b ledger.BankAccount) ledger.ListedBankAccount { return ledger.ListedBankAccount{BankAccount: b} })
	for _, g := range groups {
		if bank := &listed[slices.Index(ids, g.Bank)]; g.Prisoners {
			bank.Prisoners = g.Totals
		} else {
			bank.House = g.Totals
		}
	}
	return listed, nil
}

// HouseAccounts returns a bank account's house accounts.
func HouseAccounts(ctx context.Context, tx *db.Tx, bank ledger.BankAccountID) ([]ledger.Account, error) {
	return AccountsWhere(ctx, tx, `a.bank_account_id = $2 and a.kind <> 'prisoner' order by a.id`, bank)
}

// DebtToPool is how far the institution's house accounts are below zero, but for the cash box, whose money is there.
func DebtToPool(ctx context.Context, tx *db.Tx) (money.Amount, error) {
	return db.Value[money.Amount](ctx, tx, `
		select coalesce(-sum(book), 0)::bigint from accounts where institution_id = $1 and kind not in ('prisoner', 'cash') and book < 0`, tx.Institution())
}
