package statementdb

import (
	"context"

	"bursar/db"
	"bursar/db/ledgerdb"
	"bursar/domain/fault"
	"bursar/domain/ledger"
	"bursar/domain/phrase"
)

// ExpectReceipt records money that is on its way, and posts nothing. The same terms again
// give the first receipt, whatever has become of it.
func ExpectReceipt(ctx context.Context, tx *db.Tx, terms ledger.ReceiptTerms) (ledger.Receipt, error) {
	into, err := ledgerdb.Account(ctx, tx, terms.Account)
	if err != nil {
		return ledger.Receipt{}, err
	}
	if err := terms.Check(into); err != nil {
		return ledger.Receipt{}, err
	}
	asked := ledger.Receipt{ReceiptTerms: terms, BankAccount: into.BankAccount, State: ledger.ReceiptExpected}
	inserted, err := tx.Exec(ctx, `
		insert into receipts (id, institution_id, bank_account_id, account_id, amount, labour, payer, payer_account, reference,
			memo, due_on, state, made_on, maker, seal, reserve, carried)
		values ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14, $15, $16, $17) on conflict do nothing`,
		terms.ID, tx.Institution(), asked.BankAccount, terms.Account, terms.Amount, terms.Labour, terms.Payer, terms.PayerAccount,
		terms.Reference, terms.Memo, terms.DueOn, asked.State, tx.Day, tx.Actor.Ref, receiptSeals.Of(tx, asked), terms.Reserve, terms.Carried)
	if err != nil {
		return ledger.Receipt{}, err
	}
	if inserted.RowsAffected() == 1 {
		tx.Audit(AboutReceipt(terms.ID), "receipt.expected", phrase.Say("{0} is expected for {1}.", terms.Amount, into.Title()))
		if err := WeighAgain(ctx, tx, into.BankAccount); err != nil {
			return ledger.Receipt{}, err
		}
	}
	stored, err := GetReceipt(ctx, tx, terms.ID)
	if err != nil {
		return ledger.Receipt{}, err
	}
	if stored.ReceiptTerms != terms {
		return ledger.Receipt{}, fault.ErrKeyReused
	}
	return stored, nil
}
