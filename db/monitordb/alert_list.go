package monitordb

import (
	"context"

	"bursar/db"
	"bursar/domain/access"
	"bursar/domain/monitor"
)

// alertsWhere returns the institution's alerts that meet a condition, whose arguments start at $2.
func alertsWhere(ctx context.Context, tx *db.Tx, condition string, args ...any) ([]monitor.Alert, error) {
	return db.All[monitor.Alert](ctx, tx, `
		select id, kind, cause, message, link, raised_at, cleared_at from alerts where institution_id = $1 and `+condition,
		append([]any{tx.Institution()}, args...)...)
}

// OpenAlerts returns every alert that has not been cleared, whoever may see it.
func OpenAlerts(ctx context.Context, tx *db.Tx) ([]monitor.Alert, error) {
	return alertsWhere(ctx, tx, `cleared_at is null`)
}

// AlertFilter narrows a list of alerts.
type AlertFilter struct {
	Kind    monitor.Kind
	Cleared bool
}

// Alerts returns those that the actor may see, newest first.
func Alerts(ctx context.Context, tx *db.Tx, filter AlertFilter, before int64, limit int) ([]monitor.Alert, error) {
	var where db.Condition
	where.And(`(cleared_at is not null) = ?`, filter.Cleared)
	where.And(`kind <> all(?)`, hiddenKinds(tx))
	where.AndIf(filter.Kind != "", `kind = ?`, filter.Kind)
	where.AndIf(before > 0, `id < ?`, before)
	return alertsWhere(ctx, tx, where.Page("id desc", limit), where.Args...)
}

// CountOpen counts the open alerts that the actor may see.
func CountOpen(ctx context.Context, tx *db.Tx) (int, error) {
	return db.Value[int](ctx, tx, `
		select count(*) from alerts where institution_id = $1 and cleared_at is null and kind <> all($2)`, tx.Institution(), hiddenKinds(tx))
}

func hiddenKinds(tx *db.Tx) []monitor.Kind {
	if tx.Actor.May(access.ReadBooks) {
		return []monitor.Kind{}
	}
	return monitor.Notices
}
