package evidencedb

import (
	"context"
	"time"

	"bursar/db"
	"bursar/domain/phrase"
)

// Event is one step in a record's timeline.
type Event struct {
	ID      int64
	At      time.Time
	Actor   string
	Action  string
	Message phrase.Message
}

const maxTimelineEvents = 500

// Timeline returns the latest 500 events about the subjects, oldest first.
func Timeline(ctx context.Context, tx *db.Tx, subjects ...db.Subject) ([]Event, error) {
	return db.All[Event](ctx, tx, `
		select * from (
			select id, at, actor, action, message::json from audit_records
			where subject = any($2) and institution_id = $1 order by id desc limit $3
		) latest order by id`, tx.Institution(), subjects, maxTimelineEvents)
}
