package daydb

import (
	"context"
	"maps"
	"slices"

	"bursar/db"
	"bursar/db/ledgerdb"
	"bursar/domain/calendar"
	"bursar/domain/closing"
	"bursar/domain/fault"
	"bursar/domain/ledger"
)

// mender returns a day's activity as its sheet takes it. held is what the accounts began the day with.
type mender func(day calendar.Day, posted closing.Activity, held Held) (closing.Activity, error)

// restarted has the day of each restart that no closed day has taken in.
type restarted map[ledger.AccountID]calendar.Day

// mend is the mender of days that are still open.
func (r restarted) mend(ctx context.Context, tx *db.Tx) mender {
	return func(day calendar.Day, posted closing.Activity, held Held) (closing.Activity, error) {
		var (
			mend closing.Mend
			owed bool
		)
		for _, id := range slices.Sorted(maps.Keys(r)) {
			if owed = owed || r[id] >= day; r[id] != day {
				continue
			}
			account, err := ledgerdb.Account(ctx, tx, id)
			if err != nil {
				return posted, err
			}
			if !account.Usable() {
				return posted, fault.Invalid("broken_seal", "{0} was changed outside Bursar, and is stopped.", account.Title())
			}
			own, err := BalancesAt(ctx, tx, day, id)
			if err != nil {
				return posted, err
			}
			mend.Restore(closing.Balance{Account: id, Kind: account.Kind, Day: day, Balances: own[id]}, held[id], posted)
		}
		if !owed {
			return posted, nil
		}
		return posted.Mended(mend), nil
	}
}

// asSigned is the mender that repeats what a closed day took in.
func asSigned(sheet closing.Signed) mender {
	return func(_ calendar.Day, posted closing.Activity, _ Held) (closing.Activity, error) {
		if sheet.Mend == nil {
			return posted, nil
		}
		return posted.Mended(*sheet.Mend), nil
	}
}
