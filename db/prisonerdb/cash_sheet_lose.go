package prisonerdb

import (
	"context"

	"bursar/db"
	"bursar/domain/ledger"
	"bursar/domain/money"
	"bursar/domain/phrase"
	"bursar/domain/prisoner"
	"bursar/domain/ref"
)

// AwaitedCashSheets returns a bank account's sheets with cash that no statement line has shown, oldest first.
func AwaitedCashSheets(ctx context.Context, tx *db.Tx, bank ledger.BankAccountID) ([]prisoner.CashSheet, error) {
	return db.All[prisoner.CashSheet](ctx, tx, selectSheets+`s.id = any(array(
		select batch_id from transactions where bank_account_id = $2 and kind = 'cash' and uncleared <> 0)) order by s.no`, tx.Institution(), bank)
}

// WriteOffCash records that a house account has borne cash of a sheet that never reached the bank.
func WriteOffCash(ctx context.Context, tx *db.Tx, id ref.ID, amount money.Amount, reason string) error {
	tx.Audit(aboutSheet(id), "cash.lost", phrase.Say("{0} never reached the bank: {1}", amount, reason))
	_, err := tx.Exec(ctx, `update cash_sheets set lost = lost + $3 where institution_id = $1 and id = $2`, tx.Institution(), id, amount)
	return err
}
