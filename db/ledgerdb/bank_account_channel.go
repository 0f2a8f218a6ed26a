package ledgerdb

import (
	"context"

	"bursar/db"
	"bursar/domain/ledger"
)

// SetChannel changes the channel and device that pay from a bank account. It must have no unfinished payout.
func SetChannel(ctx context.Context, tx *db.Tx, id ledger.BankAccountID, channel, device string) error {
	_, err := tx.Exec(ctx, `update bank_accounts set channel = $3, device_code = $4 where institution_id = $1 and id = $2`,
		tx.Institution(), id, channel, device)
	return err
}
