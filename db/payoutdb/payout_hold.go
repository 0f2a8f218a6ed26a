package payoutdb

import (
	"cmp"
	"context"

	"bursar/db"
)

// CheckSending refuses to let a payout leave through the channel: unless the books are known to be
// the newest, and while someone has paused it.
func CheckSending(ctx context.Context, tx *db.Tx, channel string) error {
	return cmp.Or(tx.CheckNewest(ctx), tx.Settings.Pauses.CheckSending(channel))
}
