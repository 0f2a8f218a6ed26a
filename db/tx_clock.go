package db

import (
	"context"
	"time"

	"bursar/domain/calendar"
	"bursar/domain/fault"
)

type anyDateKey struct{}

// OnAnyDate lets the writes under ctx go ahead although the clock has leapt. It is for what a person
// needs in order to deal with that, and never for a posting.
func OnAnyDate(ctx context.Context) context.Context {
	return context.WithValue(ctx, anyDateKey{}, true)
}

// ClockLeapt is the code of a write's refusal while the date is in doubt.
const ClockLeapt = "clock_leapt"

// checkClock stops every write after a leap, since any may lapse a hold, turn a day or reset a limit for good.
func (tx *Tx) checkClock(ctx context.Context, seen *time.Time) error {
	if seen == nil || tx.db.played || !calendar.Leapt(*seen, tx.Now) {
		return nil
	}
	if tx.LeaptFrom = *seen; tx.lock == leaveDay || ctx.Value(anyDateKey{}) != nil {
		return nil
	}
	return fault.Unavailable(ClockLeapt,
		"The date has leapt from {0} to {1}, so nothing was changed. Correct the server’s clock, or have a supervisor or an administrator confirm the date.",
		calendar.Of(*seen, tx.Zone), calendar.Of(tx.Now, tx.Zone))
}

// TrustClock records that the time is right, unless it is only played.
func (tx *Tx) TrustClock(ctx context.Context) error {
	if tx.db.played {
		return nil
	}
	tx.LeaptFrom = time.Time{}
	_, err := tx.Exec(ctx, `
		update installation set clock_seen = $1
		where clock_seen is null or clock_seen not between $1::timestamptz - interval '1 minute' and $1::timestamptz + interval '1 minute'`, tx.Now)
	return err
}
