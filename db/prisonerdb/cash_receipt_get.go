package prisonerdb

import (
	"context"

	"bursar/db"
	"bursar/db/ledgerdb"
	"bursar/domain/ledger"
	"bursar/domain/prisoner"
	"bursar/domain/ref"
)

func receiptsWhere(ctx context.Context, tx *db.Tx, condition string, args ...any) ([]prisoner.CashReceipt, error) {
	transactions, err := ledgerdb.TransactionsWhere(ctx, tx, `t.id = any(array(
		select r.transaction_id from cash_receipts r where r.institution_id = $1 and `+condition+`)) order by t.reference`, args...)
	if err != nil {
		return nil, err
	}
	accounts, err := ledgerdb.AccountsByID(ctx, tx, db.Map(transactions, func(t ledger.Transaction) ledger.AccountID { return t.Account })...)
	if err != nil {
		return nil, err
	}
	return db.Map(transactions, func(t ledger.Transaction) prisoner.CashReceipt {
		return prisoner.CashReceipt{Transaction: t, Prisoner: accounts[t.Account]}
	}), nil
}

// CashReceipt returns the receipt of a transaction, or db.ErrNotFound.
func CashReceipt(ctx context.Context, tx *db.Tx, id ref.ID) (prisoner.CashReceipt, error) {
	return db.Only(receiptsWhere(ctx, tx, `r.transaction_id = $2`, id))
}

// CashReceipts returns a sheet's receipts by number, the void ones too.
func CashReceipts(ctx context.Context, tx *db.Tx, sheet ref.ID) ([]prisoner.CashReceipt, error) {
	return receiptsWhere(ctx, tx, `r.sheet_id = $2`, sheet)
}
