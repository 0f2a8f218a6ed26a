package evidencedb

import (
	"context"
	"encoding/json"
	"strings"

	"github.com/jackc/pgx/v5"

	"bursar/db"
	"bursar/domain/calendar"
	"bursar/domain/phrase"
)

// AuditFilter chooses among audit records. A zero field chooses all.
type AuditFilter struct {
	// Actor is a login, a client's id, "operator" or "system".
	Actor string
	// Actions are patterns for SQL's LIKE, of which one must fit.
	Actions []string
	// Record is a subject, a login, a record's id, or the number of an account, a bank account or a bill.
	Record   string
	From, To calendar.Day
}

// AuditRecord is an audit record as an auditor reads it.
type AuditRecord struct {
	Event
	Subject db.Subject
	// Account is the number of the account that is the subject, if one is.
	Account string
	// Broken means that its seal did not fit.
	Broken bool
}

// SearchAudit returns up to limit records with ids below after, newest first.
func SearchAudit(ctx context.Context, tx *db.Tx, filter AuditFilter, after int64, limit int) ([]AuditRecord, error) {
	var where db.Condition
	where.AndIf(after != 0, `id < ?`, after)
	where.AndIf(filter.Actor != "", `actor = any(?)`, []string{filter.Actor, "staff:" + strings.ToLower(filter.Actor), "client:" + filter.Actor})
	where.AndIf(len(filter.Actions) > 0, `action like any(?)`, filter.Actions)
	where.AndIf(filter.From != 0, `at >= ?`, filter.From.Start(tx.Zone))
	where.AndIf(filter.To != 0, `at < ?`, (filter.To + 1).Start(tx.Zone))
	if filter.Record != "" {
		subjects, err := subjectsNamed(ctx, tx, filter.Record)
		if err != nil {
			return nil, err
		}
		where.And(`subject = any(?)`, subjects)
	}
	return db.Collect(ctx, tx, func(source pgx.CollectableRow) (r AuditRecord, err error) {
		var (
			stored = db.AuditRecord{Institution: tx.Institution()}
			sealed []byte
		)
		err = source.Scan(&r.ID, &stored.At, &stored.Actor, &stored.Subject, &stored.Action, &stored.Message, &sealed, &r.Account)
		r.At, r.Actor, r.Subject, r.Action = stored.At, stored.Actor, stored.Subject, stored.Action
		if r.Broken = !tx.Keys.Check(stored.Content(), sealed); json.Unmarshal([]byte(stored.Message), &r.Message) != nil {
			r.Message = phrase.Literal(stored.Message)
		}
		return r, err
	}, `select id, at, actor, subject, action, message, seal, coalesce(
			(select a.number from accounts a where a.institution_id = $1 and a.id = substring(subject from '^account:(\d{1,18})$')::bigint), '')
		from audit_records where institution_id = $1 and `+where.Page("id desc", limit), append([]any{tx.Institution()}, where.Args...)...)
}
