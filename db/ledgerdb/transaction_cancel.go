package ledgerdb

import (
	"context"

	"bursar/db"
	"bursar/domain/fault"
	"bursar/domain/ledger"
	"bursar/domain/phrase"
	"bursar/domain/ref"
)

// CancelWaiting fails a transfer that waits for funds, and frees what it had
// gathered. A payout is cancelled by payoutdb.
func CancelWaiting(ctx context.Context, tx *db.Tx, id ref.ID, reason string) error {
	if err := fault.RequireText("reason", reason, ledger.MaxTextLength); err != nil {
		return err
	}
	waiting, err := LockTransaction(ctx, tx, id)
	if err != nil {
		return err
	}
	if waiting.State != ledger.Created || waiting.Kind == ledger.KindPayout {
		return fault.Conflict("not_waiting", "This transaction is not waiting for funds.")
	}
	_, err = PostOne(ctx, tx, waiting.Move(ledger.Failed, phrase.Say("Cancelled: {0}", reason)))
	return err
}
