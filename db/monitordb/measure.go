package monitordb

import (
	"context"
	"time"

	"bursar/db"
	"bursar/db/ledgerdb"
	"bursar/domain/monitor"
)

// maxMeasured is the most records behind one measure. The newest are taken.
const maxMeasured = 20_000

var inTransit = `t.institution_id = $1 and ` + ledgerdb.InTransitSQL

// Measure reads the work in hand, and that of the window that ends now.
func Measure(ctx context.Context, tx *db.Tx, window time.Duration) (m monitor.Measures, err error) {
	m.Now = tx.Now
	since := tx.Now.Add(-window)
	m.Courses, err = db.All[monitor.Course](ctx, tx, `
		select t.created_at, a.*, t.state in ('success', 'reversed'),
			exists (select from transactions where original_id = t.id and kind = 'return'),
			exists (select from audit_records where subject = t.subject and action = 'payout.dead_letter')
		from (select id, created_at, state, 'transaction:' || replace(id::text, '-', '') as subject from transactions
			where institution_id = $1 and kind = 'payout' and created_at >= $2 order by created_at desc limit $3) t,
		lateral (select min(at) filter (where action = 'payout.pending'), min(at) filter (where action = 'payout.bank_submitted'),
				min(at) filter (where action = 'payout.timeout'), min(at) filter (where action in ('payout.success', 'payout.failed'))
			from audit_records where subject = t.subject) a`, tx.Institution(), since, maxMeasured)
	if err != nil {
		return m, err
	}
	m.InTransit, err = db.Values[time.Duration](ctx, tx, `select $2 - created_at from transactions t where `+inTransit, tx.Institution(), tx.Now)
	if err != nil {
		return m, err
	}
	m.Open, err = db.Values[time.Duration](ctx, tx, `
		select $2 - opened_at from discrepancies where institution_id = $1 and closed_at is null`, tx.Institution(), tx.Now)
	if err != nil {
		return m, err
	}
	m.Closed, err = db.Values[time.Duration](ctx, tx, `
		select closed_at - opened_at from discrepancies where institution_id = $1 and closed_at >= $2
		order by closed_at desc limit $3`, tx.Institution(), since, maxMeasured)
	return m, err
}
