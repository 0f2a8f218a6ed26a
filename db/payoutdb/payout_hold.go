package payoutdb

import (
	"cmp"

	"bursar/db"
	"bursar/domain/fault"
)

// CheckKnown refuses to send a payout, or to give its money back on a person's word,
// while the database may have forgotten what was sent.
func CheckKnown(tx *db.Tx) error {
	if tx.Behind {
		return fault.Unavailable("database_behind",
			"The database was restored from a backup. No payout is sent or cancelled until it has been reconciled and accepted.")
	}
	return nil
}

// CheckSending refuses to let a payout leave through the channel: when CheckKnown
// does, and while someone has paused it.
func CheckSending(tx *db.Tx, channel string) error {
	return cmp.Or(CheckKnown(tx), tx.Settings.Pauses.CheckSending(channel))
}
