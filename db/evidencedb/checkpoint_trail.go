package evidencedb

import (
	"bytes"
	"context"

	"github.com/jackc/pgx/v5"

	"bursar/db"
	"bursar/domain/evidence"
)

// chainTrail extends a stretch of the audit trail to a record, across all institutions.
func chainTrail(ctx context.Context, tx *db.Tx, stretch evidence.AuditStretch, through int64) (evidence.AuditStretch, error) {
	var (
		id     int64
		r      db.AuditRecord
		sealed []byte
	)
	fields := db.Fields{
		db.Into("id", &id), db.Into("institution_id", (*int64)(&r.Institution)), db.Into("at", &r.At), db.Into("actor", &r.Actor),
		db.Into("subject", (*string)(&r.Subject)), db.Into("action", &r.Action), db.Into("message", &r.Message), db.Into("seal", &sealed),
	}
	rows, err := tx.Query(ctx, `select `+fields.SQL()+` from audit_records where id > $1 and id <= $2 order by id`, stretch.Through, through)
	if err != nil {
		return evidence.AuditStretch{}, err
	}
	_, err = pgx.ForEachRow(rows, fields.Targets(), func() error {
		content := r.Content()
		stretch.Add(id, content, tx.Keys.Check(content, sealed))
		return nil
	})
	return stretch, err
}

// isBehind reports whether the database lacks the last thing that the checkpoint
// saw. Every change is audited, so an older copy always does, and later work
// cannot make up for it.
func isBehind(ctx context.Context, tx *db.Tx, last evidence.AuditStretch) (bool, error) {
	found, err := chainTrail(ctx, tx, evidence.AuditStretch{Through: last.Through - 1}, last.Through)
	if err != nil {
		return false, err
	}
	return !bytes.Equal(found.Last, last.Last), nil
}

// hasStretch reports whether the audit trail still has a stretch as it was signed.
func hasStretch(ctx context.Context, tx *db.Tx, signed evidence.AuditStretch) (bool, error) {
	found, err := chainTrail(ctx, tx, evidence.AuditStretch{Through: signed.After}, signed.Through)
	if err != nil {
		return false, err
	}
	return bytes.Equal(found.Chain, signed.Chain), nil
}
