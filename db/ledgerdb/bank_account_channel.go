package ledgerdb

import (
	"context"

	"bursar/db"
	"bursar/domain/ledger"
)

// SetChannel changes the channel and device that pay from a bank account. It must have no unfinished payout.
func SetChannel(ctx context.Context, tx *db.Tx, id ledger.BankAccountID, channel, device string) error {
	bank, err := LockBankAccount(ctx, tx, id)
	if err != nil {
		return err
	}
	bank.Channel, bank.DeviceCode = channel, device
	_, err = tx.Exec(ctx, `update bank_accounts set channel = $2, device_code = $3, seal = $4 where id = $1`, id, channel, device, bankSeals.Of(tx, bank))
	return err
}
