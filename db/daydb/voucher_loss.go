package daydb

import (
	"cmp"
	"context"
	"time"

	"bursar/db"
	"bursar/domain/calendar"
	"bursar/domain/day"
	"bursar/domain/fault"
	"bursar/domain/phrase"
)

const actionTakenOut = "vouchers.taken_out"

// VoucherLosses returns what lost work means for the vouchers, oldest first.
func VoucherLosses(ctx context.Context, tx *db.Tx) (day.VoucherLosses, error) {
	type loss struct {
		KnownUntil, FoundAt time.Time
		TakenOut            bool
	}
	found, err := db.All[loss](ctx, tx, `
		select known_until, found_at, exists (
			select from audit_records where institution_id = $1 and subject = 'installation' and action = $2 and at >= found_at)
		from losses where institution_id = $1 order by 2, 1`, tx.Institution(), actionTakenOut)
	if err != nil {
		return nil, err
	}
	losses := make(day.VoucherLosses, len(found))
	for i, one := range found {
		losses[i] = day.VoucherLoss{Found: tx.Settings.AccountingDay(one.FoundAt, tx.Zone), TakenOut: one.TakenOut}
		if losses[i].From, err = firstOpenAt(ctx, tx, one.KnownUntil); err != nil {
			return nil, err
		}
	}
	return losses, nil
}

// firstOpenAt returns the first day that was not yet closed at a moment.
func firstOpenAt(ctx context.Context, tx *db.Tx, moment time.Time) (calendar.Day, error) {
	then := tx.Settings.AccountingDay(moment, tx.Zone)
	for before := then + 1; ; {
		last, err := sheetsWhere(ctx, tx, publicKey(tx), `day < $2 order by day desc limit 1`, before)
		switch {
		case err != nil:
			return 0, err
		case len(last) == 0:
			first, err := firstPosting(ctx, tx)
			return min(cmp.Or(first, then), then), err
		case last[0].Broken:
			return 0, brokenSheet(last[0].Day)
		case !last[0].ClosedAt.After(moment):
			return last[0].Day + 1, nil
		}
		before = last[0].Day
	}
}

// ConfirmVouchersTakenOut records that the general accounts hold no voucher from before a loss that
// covers the given day or a later one. Only then are those days' vouchers numbered again.
func ConfirmVouchersTakenOut(ctx context.Context, tx *db.Tx, from calendar.Day) error {
	losses, err := VoucherLosses(ctx, tx)
	if err != nil {
		return err
	}
	awaited, waits := losses.Awaited()
	if !waits {
		return fault.Conflict("nothing_awaited", "No vouchers need to be taken out.")
	}
	if from == 0 || from > awaited.From {
		return fault.Invalid("invalid_day", "The vouchers must be taken out from {0} on.", awaited.From).On("from")
	}
	tx.Audit("installation", actionTakenOut, phrase.Say("The general accounts no longer hold vouchers of {0} or later from before the lost work.", awaited.From))
	return nil
}
