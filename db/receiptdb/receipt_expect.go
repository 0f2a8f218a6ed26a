package receiptdb

import (
	"context"

	"bursar/db"
	"bursar/db/ledgerdb"
	"bursar/db/statementdb"
	"bursar/domain/fault"
	"bursar/domain/phrase"
	"bursar/domain/receipt"
)

// Expect records money that is on its way, and posts nothing. The same terms again
// give the first receipt, whatever has become of it.
func Expect(ctx context.Context, tx *db.Tx, terms receipt.Terms) (receipt.Receipt, error) {
	into, err := ledgerdb.Account(ctx, tx, terms.Account)
	if err != nil {
		return receipt.Receipt{}, err
	}
	if err := terms.Check(into); err != nil {
		return receipt.Receipt{}, err
	}
	asked := receipt.Receipt{Terms: terms, BankAccount: into.BankAccount, State: receipt.Expected}
	inserted, err := tx.Exec(ctx, `
		insert into receipts (id, institution_id, bank_account_id, account_id, amount, labour, payer, payer_account, reference,
			memo, due_on, state, made_on, maker, seal, reserve, carried)
		values ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14, $15, $16, $17) on conflict do nothing`,
		terms.ID, tx.Institution(), asked.BankAccount, terms.Account, terms.Amount, terms.Labour, terms.Payer, terms.PayerAccount,
		terms.Reference, terms.Memo, terms.DueOn, asked.State, tx.Day, tx.Actor.Ref, seals.Of(tx, asked), terms.Reserve, terms.Carried)
	if err != nil {
		return receipt.Receipt{}, err
	}
	if inserted.RowsAffected() == 1 {
		tx.Audit(About(terms.ID), "receipt.expected", phrase.Say("{0} is expected for {1}.", terms.Amount, into.Title()))
		if err := statementdb.WeighAgain(ctx, tx, into.BankAccount); err != nil {
			return receipt.Receipt{}, err
		}
	}
	stored, err := Get(ctx, tx, terms.ID)
	if err == nil && stored.Terms != terms {
		return receipt.Receipt{}, fault.ErrKeyReused
	}
	return stored, err
}
