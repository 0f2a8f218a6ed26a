package admindb

import (
	"context"
	"fmt"
	"time"

	"bursar/db"
	"bursar/db/jobargs"
	"bursar/db/sentlog"
	"bursar/domain/access"
	"bursar/domain/calendar"
	"bursar/domain/evidence"
	"bursar/domain/fault"
	"bursar/domain/money"
	"bursar/domain/phrase"
)

// restoredIdentity is the identity that a restore leaves, which is no database's.
var restoredIdentity = db.Identity{Origin: "backup"}

// WatchForLoss holds the books if they may not be the newest, and otherwise notes that they and the clock are right.
// A server also enters its data directory among those that must vouch for a standby.
func WatchForLoss(ctx context.Context, d *db.DB, serving bool) error {
	if d.Sent == nil {
		return nil
	}
	return d.Write(ctx, access.System(0), func(tx *db.Tx) error {
		if err := lockWatch(ctx, tx); err != nil {
			return err
		}
		decided, err := checkNewest(ctx, tx)
		if err != nil || !decided {
			return err
		}
		if serving {
			if err := registerWitness(ctx, tx); err != nil {
				return err
			}
		}
		return tx.TrustClock(ctx)
	})
}

// ConfirmDate takes today's date from a person, and believes a clock that has leapt if it
// agrees. The context must be db.OnAnyDate.
func ConfirmDate(ctx context.Context, tx *db.Tx, today calendar.Day) error {
	if shown := calendar.Of(tx.Now, tx.Zone); shown != today {
		return fault.Invalid("wrong_clock", "The server’s clock says {0}, and not {1}. Have it corrected, and work goes on by itself.", shown, today)
	}
	if tx.LeaptFrom.IsZero() {
		return nil
	}
	said := phrase.Say("Confirmed that the date is {0}. Bursar last ran on {1}.", today, calendar.Of(tx.LeaptFrom, tx.Zone))
	if err := lockWatch(ctx, tx); err != nil {
		return err
	}
	// First, while the books still show when they were last at work.
	if _, err := checkNewest(ctx, tx); err != nil {
		return err
	}
	if err := AuditInstallation(ctx, tx, "clock.confirmed", said); err != nil {
		return err
	}
	return tx.TrustClock(ctx)
}

// NoteRestore records that the books have just been loaded from a backup. Unless they are current,
// as after a planned move, the next WatchForLoss holds them.
func NoteRestore(ctx context.Context, tx *db.Tx, current bool) error {
	identity, _, err := tx.Identities(ctx)
	if err != nil {
		return err
	}
	if !current {
		identity = restoredIdentity
	}
	_, err = tx.Exec(ctx, `
		with gone as (update witnesses set seen_at = null)
		update installation set clock_seen = (select at from audit_records order by id desc limit 1) where clock_seen is null`)
	if err != nil {
		return err
	}
	return tx.SealIdentity(ctx, identity)
}

func lockWatch(ctx context.Context, tx *db.Tx) error {
	_, err := tx.Exec(ctx, `select pg_advisory_xact_lock(hashtextextended('watch', 0))`)
	return err
}

// checkNewest holds the books for whatever is amiss. It is not decided while a standby waits to be vouched for.
func checkNewest(ctx context.Context, tx *db.Tx) (decided bool, _ error) {
	forgot, err := recallSends(ctx, tx)
	if err != nil {
		return false, fmt.Errorf("compare the record of sends: %w", err)
	}
	found, sealed, err := tx.Identities(ctx)
	if err != nil {
		return false, err
	}
	if sealed.Same(found) {
		return true, nil
	}
	loss := evidence.Loss{Sign: found.String(), Cause: evidence.Copied}
	switch {
	case sealed == db.Identity{}:
		return true, tx.SealIdentity(ctx, found)
	case sealed == restoredIdentity:
		loss.Cause = evidence.Restored
	case sealed.Origin == found.Origin && sealed.Timeline != found.Timeline:
		loss.Cause = evidence.Promoted
		if forgot {
			break
		}
		vouched, overdue, err := vouch(ctx, tx, found)
		if err != nil || !vouched && !overdue {
			return false, err
		}
		if vouched {
			return true, acceptStandby(ctx, tx, found)
		}
	}
	if _, err := HoldForLoss(ctx, tx, loss); err != nil {
		return false, err
	}
	// Those that are still there will enter themselves again.
	if _, err := tx.Exec(ctx, `update witnesses set seen_at = null`); err != nil {
		return false, err
	}
	return true, tx.SealIdentity(ctx, found)
}

// vouch confirms for this directory that the standby knows all that it has sent, and reports whether every server now has.
func vouch(ctx context.Context, tx *db.Tx, standby db.Identity) (all, overdue bool, _ error) {
	witness, err := tx.Sent().Witness()
	if err != nil {
		return false, false, err
	}
	if _, err := tx.Exec(ctx, `update witnesses set vouched_for = $2 where name = $1`, witness, standby.String()); err != nil {
		return false, false, err
	}
	err = tx.QueryRow(ctx, `
		update installation set doubted_since = coalesce(doubted_since, $2) returning
			(select coalesce(bool_and(vouched_for = $1), false) from witnesses where seen_at > (select max(seen_at) from witnesses) - $3::interval),
			doubted_since < $2::timestamptz - $4::interval`, standby.String(), tx.Now, evidence.ServerRetiredAfter, evidence.VouchWithin).Scan(&all, &overdue)
	return all, overdue, err
}

func acceptStandby(ctx context.Context, tx *db.Tx, standby db.Identity) error {
	tx.Audit("installation", "standby.promoted", phrase.Say("A standby has taken over, and knows all that was sent."))
	if err := tx.SealIdentity(ctx, standby); err != nil {
		return err
	}
	return tx.Enqueue(ctx, jobargs.TakeCheckpoint{}) // which finds out whether it lost other work
}

func registerWitness(ctx context.Context, tx *db.Tx) error {
	witness, err := tx.Sent().Witness()
	if err != nil {
		return err
	}
	_, err = tx.Exec(ctx, `
		insert into witnesses (name, seen_at) select $1, $2
		where not exists (select from witnesses where name = $1 and seen_at > $2::timestamptz - interval '1 hour')
		on conflict (name) do update set seen_at = $2`, witness, tx.Now)
	return err
}

// recallSends holds the books if they have forgotten what this directory sent, and copies that into them for the recovery.
func recallSends(ctx context.Context, tx *db.Tx) (forgot bool, err error) {
	if forgot, err = tx.ForgotSends(ctx); err != nil || !forgot {
		return false, err
	}
	counts, err := db.Value[map[string]int64](ctx, tx, `select coalesce(json_object_agg(name, sends), '{}') from witnesses`)
	if err != nil {
		return false, err
	}
	lost, err := tx.Sent().After(counts)
	if err != nil || len(lost) == 0 {
		return false, err
	}
	last := lost[len(lost)-1]
	loss := evidence.Loss{Sign: fmt.Sprint(last.Witness, " ", last.No), Cause: evidence.ForgotSends, KnownUntil: lost[0].At}
	if _, err := HoldForLoss(ctx, tx, loss); err != nil {
		return false, err
	}
	source, columns := lostSends.Source(lost)
	_, err = tx.Exec(ctx, `
		with lost as (select * from `+source+`), kept as (insert into lost_sends select * from lost on conflict do nothing)
		insert into witnesses (name, sends) select witness, max(no) from lost group by 1
		on conflict (name) do update set sends = excluded.sends`, columns...)
	return true, err
}

var lostSends = db.Table[sentlog.Entry]{Name: "lost_sends", Columns: []db.Column[sentlog.Entry]{
	db.Text("witness", func(e *sentlog.Entry) string { return e.Witness }),
	db.Int("no", func(e *sentlog.Entry) int64 { return e.No }),
	db.Int("institution_id", func(e *sentlog.Entry) access.InstitutionID { return e.Institution }),
	db.Time("at", func(e *sentlog.Entry) time.Time { return e.At }),
	db.Text("kind", func(e *sentlog.Entry) sentlog.Kind { return e.Kind }),
	db.Text("id", func(e *sentlog.Entry) string { return e.ID }),
	db.Int("amount", func(e *sentlog.Entry) money.Amount { return e.Amount }),
}}
