package prisonerdb

import (
	"context"

	"bursar/db"
	"bursar/db/ledgerdb"
	"bursar/domain/ref"
	"bursar/domain/review"
)

// RequestVoidReceipt asks for the reversal of a receipt whose cash is still in the drawer.
func RequestVoidReceipt(ctx context.Context, tx *db.Tx, key string, id ref.ID, reason string) (review.Review, error) {
	if _, err := lockCounter(ctx, tx); err != nil {
		return review.Review{}, err
	}
	receipt, err := CashReceipt(ctx, tx, id)
	if err != nil {
		return review.Review{}, err
	}
	sheet, err := CashSheet(ctx, tx, receipt.Batch)
	if err != nil {
		return review.Review{}, err
	}
	if err := receipt.CheckVoiding(sheet); err != nil {
		return review.Review{}, err
	}
	return ledgerdb.RequestReversal(ctx, tx, key, ledgerdb.Reversal{Transaction: id, Reason: reason})
}
