package monitordb

import (
	"context"

	"bursar/db"
	"bursar/domain/access"
	"bursar/domain/monitor"
	"bursar/domain/phrase"
)

// Watch raises and clears an institution's alerts. Each is audited, which is what
// sends its webhook. Any number of servers may watch at once.
func Watch(ctx context.Context, books *db.DB, actor access.Actor) error {
	// Mostly nothing has changed, and a read holds up nobody.
	changes, err := db.Read(ctx, books, actor, func(tx *db.Tx) (monitor.Changes, error) { return alertChanges(ctx, tx) })
	if err != nil || changes.None() {
		return err
	}
	return books.Write(ctx, actor, func(tx *db.Tx) error {
		if err := lockAlerts(ctx, tx); err != nil {
			return err
		}
		changes, err := alertChanges(ctx, tx)
		if err != nil {
			return err
		}
		return applyAlertChanges(ctx, tx, changes)
	})
}

func lockAlerts(ctx context.Context, tx *db.Tx) error {
	_, err := tx.Exec(ctx, `select pg_advisory_xact_lock(hashtextextended('alerts', $1))`, tx.Institution())
	return err
}

func alertChanges(ctx context.Context, tx *db.Tx) (monitor.Changes, error) {
	open, err := OpenAlerts(ctx, tx)
	if err != nil {
		return monitor.Changes{}, err
	}
	found, err := findings(ctx, tx)
	if err != nil {
		return monitor.Changes{}, err
	}
	return monitor.Compare(open, found), nil
}

func applyAlertChanges(ctx context.Context, tx *db.Tx, changes monitor.Changes) error {
	for _, alert := range changes.Clear {
		if _, err := tx.Exec(ctx, `update alerts set cleared_at = $2 where id = $1`, alert.ID, tx.Now); err != nil {
			return err
		}
		auditAlert(tx, alert.ID, alert.Kind, "cleared", phrase.Say("No longer so: {0}", alert.Message))
	}
	for _, alert := range changes.Reword {
		if _, err := tx.Exec(ctx, `update alerts set message = $2 where id = $1`, alert.ID, alert.Message); err != nil {
			return err
		}
	}
	for _, f := range changes.Raise {
		id, err := db.Value[int64](ctx, tx, `
			insert into alerts (institution_id, kind, cause, message, link, raised_at) values ($1, $2, $3, $4, $5, $6) returning id`,
			tx.Institution(), f.Kind, f.Cause, f.Message, f.Link, tx.Now)
		if err != nil {
			return err
		}
		auditAlert(tx, id, f.Kind, "raised", f.Message)
	}
	return nil
}

func auditAlert(tx *db.Tx, id int64, kind monitor.Kind, what string, message phrase.Message) {
	family := "alert."
	if kind.IsNotice() {
		family = "notice."
	}
	tx.Audit(db.About("alert", id), family+what, message)
}
