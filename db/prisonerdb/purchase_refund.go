package prisonerdb

import (
	"context"

	"bursar/db"
	"bursar/db/ledgerdb"
	"bursar/domain/fault"
	"bursar/domain/ledger"
	"bursar/domain/money"
	"bursar/domain/prisoner"
	"bursar/domain/ref"
)

// Refund asks for part or all of a purchase to be given back.
type Refund struct {
	Key      string // the caller's idempotency key
	Purchase ref.ID
	Amount   money.Amount
	Memo     string
	// OwnOnly keeps the caller, such as a till, to the purchases that it made itself.
	OwnOnly bool
}

// MakeRefund gives money back from the account that received it to the buckets that paid,
// and to the month's limit. Together, refunds never come to more than was paid.
func MakeRefund(ctx context.Context, tx *db.Tx, refund Refund) (ledger.Result, error) {
	if err := db.CheckKey(refund.Key); err != nil {
		return ledger.Result{}, err
	}
	sale, err := ledgerdb.Transaction(ctx, tx, refund.Purchase)
	switch {
	case err != nil:
		return ledger.Result{}, err
	case refund.OwnOnly && sale.Maker != tx.Actor.Ref:
		return ledger.Result{}, db.ErrNotFound
	case !prisoner.IsSale(sale):
		return ledger.Result{}, fault.Invalid("not_refundable", "Only a purchase or a charge can be refunded.")
	}
	return ledgerdb.PostOne(ctx, tx, ledger.Refund{
		ID: tx.CallerID(refund.Key), Original: sale.ID, Amount: refund.Amount, Details: ledger.Details{Memo: refund.Memo, Category: sale.Category},
	})
}
