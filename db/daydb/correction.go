package daydb

import (
	"context"
	"maps"
	"slices"

	"bursar/db"
	"bursar/db/ledgerdb"
	"bursar/domain/calendar"
	"bursar/domain/day"
	"bursar/domain/fault"
	"bursar/domain/ledger"
	"bursar/domain/seal"
)

// corrector returns a day's activity as its sheet takes it. held is what the accounts began the day with.
type corrector func(day calendar.Day, posted day.Activity, held Held) (day.Activity, error)

// restarted has the day of each restart that no closed day has taken in.
type restarted map[ledger.AccountID]calendar.Day

// corrector corrects days that are still open.
func (r restarted) corrector(ctx context.Context, tx *db.Tx) corrector {
	return func(date calendar.Day, posted day.Activity, held Held) (day.Activity, error) {
		var (
			correction day.Correction
			owed       bool
		)
		for _, id := range slices.Sorted(maps.Keys(r)) {
			owed = owed || r[id] >= date
			if r[id] != date {
				continue
			}
			account, err := ledgerdb.Account(ctx, tx, id)
			if err != nil {
				return day.Activity{}, err
			}
			if !account.Usable() {
				return day.Activity{}, fault.Invalid(seal.CodeBroken, "{0} was changed outside Bursar, and is stopped.", account.Title())
			}
			own, err := BalancesAt(ctx, tx, date, id)
			if err != nil {
				return day.Activity{}, err
			}
			correction.Restore(day.Balance{Account: id, Kind: account.Kind, Day: date, Balances: own[id]}, held[id], posted)
		}
		if !owed {
			return posted, nil
		}
		return posted.Corrected(correction), nil
	}
}

// asSigned is the corrector that repeats what a closed day took in.
func asSigned(sheet day.SignedSheet) corrector {
	return func(_ calendar.Day, posted day.Activity, _ Held) (day.Activity, error) {
		if sheet.Correction == nil {
			return posted, nil
		}
		return posted.Corrected(*sheet.Correction), nil
	}
}
