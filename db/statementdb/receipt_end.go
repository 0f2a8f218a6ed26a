package statementdb

import (
	"context"

	"bursar/db"
	"bursar/domain/calendar"
	"bursar/domain/ledger"
	"bursar/domain/phrase"
	"bursar/domain/ref"
)

// CancelReceipt stops waiting for a receipt. Cancelling again changes nothing, and one
// that has been received is refused as "receipt_ended".
func CancelReceipt(ctx context.Context, tx *db.Tx, id ref.ID, why phrase.Message) error {
	current, err := db.Only(receiptsWhere(ctx, tx, `r.id = $2 for no key update`, id))
	if err != nil || current.State == ledger.ReceiptCancelled {
		return err
	}
	if err := current.CheckExpected(); err != nil {
		return err
	}
	current.State = ledger.ReceiptCancelled
	tx.Audit(AboutReceipt(id), "receipt.cancelled", phrase.Say("{0}: {1}", current.State, why))
	return endReceipt(ctx, tx, current)
}

// MarkReceived records the credit that has been posted for an expected receipt, and
// the day on which the bank booked it.
func MarkReceived(ctx context.Context, tx *db.Tx, expected ledger.Receipt, credit ref.ID, bookedOn calendar.Day) error {
	expected.State, expected.Transaction, expected.ReceivedOn = ledger.ReceiptReceived, credit, bookedOn
	tx.Audit(AboutReceipt(expected.ID), "receipt.received", phrase.Say("The statement shows {0} on {1}.", expected.Amount, bookedOn))
	return endReceipt(ctx, tx, expected)
}

func endReceipt(ctx context.Context, tx *db.Tx, ended ledger.Receipt) error {
	// Sealing a broken receipt afresh would vouch for what was changed.
	sealed := []byte{}
	if !ended.Broken {
		sealed = receiptSeals.Of(tx, ended)
	}
	updated, err := tx.Exec(ctx, `
		update receipts set state = $2, transaction_id = $3, received_on = $4, seal = $5 where id = $1 and state = 'expected'`,
		ended.ID, ended.State, ended.Transaction, ended.ReceivedOn, sealed)
	if err != nil {
		return err
	}
	if updated.RowsAffected() == 0 {
		return db.ErrRaced
	}
	return nil
}

// ReceiptsBroughtBy returns the receipts that came as any of the credits.
func ReceiptsBroughtBy(ctx context.Context, tx *db.Tx, credits []ref.ID) ([]ledger.Receipt, error) {
	return receiptsWhere(ctx, tx, `r.transaction_id = any($2) order by r.no`, db.IDs(credits))
}

// ReopenReceipts reopens the receipts whose credits have been undone.
func ReopenReceipts(ctx context.Context, tx *db.Tx, credits []ref.ID) error {
	received, err := ReceiptsBroughtBy(ctx, tx, credits)
	if err != nil {
		return err
	}
	for _, r := range received {
		if r.Broken {
			return db.Tampered(receiptSeals.Name(r))
		}
		r.State, r.Transaction = ledger.ReceiptExpected, ref.ID{}
		tx.Audit(AboutReceipt(r.ID), "receipt.expected", phrase.Say("Its match with the statement was undone, so it is expected again."))
		_, err := tx.Exec(ctx, `update receipts set state = $2, transaction_id = null, received_on = null, seal = $3 where id = $1`, r.ID, r.State, receiptSeals.Of(tx, r))
		if err != nil {
			return err
		}
	}
	return nil
}
