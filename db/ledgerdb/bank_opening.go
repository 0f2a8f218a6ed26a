package ledgerdb

import (
	"context"
	"slices"

	"bursar/db"
	"bursar/domain/calendar"
	"bursar/domain/fault"
	"bursar/domain/ledger"
	"bursar/domain/phrase"
)

// CheckUnused refuses a bank account whose opening balance can no longer be set.
func CheckUnused(ctx context.Context, tx *db.Tx, bank ledger.BankAccount) error {
	used, err := db.Value[bool](ctx, tx, `
		select exists (select from transactions where bank_account_id = $1 and amount <> 0)
			or exists (select from statements where bank_account_id = $1)
			or exists (select from statement_lines where bank_account_id = $1)`, bank.ID)
	if err != nil {
		return err
	}
	if used || bank.OpeningBalance != 0 {
		return fault.Conflict("bank_account_in_use",
			"Bank account {0} already has money or statements in the books. Correct its balances with an adjustment batch.", bank.Number).On("bank_account")
	}
	return nil
}

// ShareOut gives an unused bank account the opening balance that its shares add up to.
// A share goes to the prisoner's or house account with its number, which is opened if
// it is new. The caller has locked the open day.
func ShareOut(ctx context.Context, tx *db.Tx, bank ledger.BankAccount, day calendar.Day, shares []NewAccount) error {
	if err := CheckUnused(ctx, tx, bank); err != nil {
		return err
	}
	present, err := AccountsWhere(ctx, tx, `a.bank_account_id = $2`, bank.ID)
	if err != nil {
		return err
	}
	ids := map[string]ledger.AccountID{}
	for _, account := range present {
		ids[account.Number] = account.ID
	}
	var (
		fresh  []NewAccount
		orders []ledger.Order
	)
	bank.OpeningDate = day
	for _, share := range shares {
		bank.OpeningBalance += share.Personal + share.Labour + share.Frozen
		if id, known := ids[share.Number]; known {
			orders = append(orders, openingOrders(tx, id, share, bank)...)
		} else {
			share.BankAccount = bank.ID
			fresh = append(fresh, share)
		}
	}
	_, err = tx.Exec(ctx, `update bank_accounts set opening_date = $2, opening_balance = $3, seal = $4 where id = $1`,
		bank.ID, day, bank.OpeningBalance, bankSeals.Of(tx, bank))
	if err != nil {
		return err
	}
	tx.Audit(AboutBankAccount(bank.ID), "bank_account.opened", phrase.Say("Opening balance set to {0} on {1}.", bank.OpeningBalance, day))
	for chunk := range slices.Chunk(orders, MaxOrders) {
		if _, err := Post(ctx, tx, chunk...); err != nil {
			return err
		}
	}
	_, err = OpenAccounts(ctx, tx, fresh...)
	return err
}
