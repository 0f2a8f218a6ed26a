package cashdb

import (
	"context"

	"bursar/db"
	"bursar/db/ledgerdb"
	"bursar/domain/cash"
	"bursar/domain/ledger"
	"bursar/domain/ref"
)

func receiptsWhere(ctx context.Context, tx *db.Tx, condition string, args ...any) ([]cash.Receipt, error) {
	transactions, err := ledgerdb.TransactionsWhere(ctx, tx, `t.id = any(array(
		select r.transaction_id from cash_receipts r where r.institution_id = $1 and `+condition+`)) order by t.reference`, args...)
	if err != nil {
		return nil, err
	}
	accounts, err := ledgerdb.AccountsByID(ctx, tx, db.Map(transactions, func(t ledger.Transaction) ledger.AccountID { return t.Account })...)
	return db.Map(transactions, func(t ledger.Transaction) cash.Receipt {
		return cash.Receipt{Transaction: t, Prisoner: accounts[t.Account]}
	}), err
}

// Receipt returns the receipt of a transaction, or db.ErrNotFound.
func Receipt(ctx context.Context, tx *db.Tx, id ref.ID) (cash.Receipt, error) {
	return db.Only(receiptsWhere(ctx, tx, `r.transaction_id = $2`, id))
}

// Receipts returns a sheet's receipts by number, the void ones too.
func Receipts(ctx context.Context, tx *db.Tx, sheet ref.ID) ([]cash.Receipt, error) {
	return receiptsWhere(ctx, tx, `r.sheet_id = $2`, sheet)
}
