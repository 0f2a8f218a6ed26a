package db

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"

	"bursar/domain/access"
	"bursar/domain/phrase"
	"bursar/domain/seal"
)

// Subject names the record that something happened to: "account:12".
type Subject string

// About makes a subject from a kind of record and its id.
func About[ID any](kind string, id ID) Subject { return Subject(kind + ":" + fmt.Sprint(id)) }

// AuditRecord says who did what to which record, and when. A record's timeline
// is the audit records about it.
type AuditRecord struct {
	Institution access.InstitutionID
	At          time.Time
	Actor       string
	Subject     Subject
	Action      string // stable, for programs: "payout.approved"
	Message     string // a phrase.Message as JSON
}

// Content is what the record's seal covers.
func (r AuditRecord) Content() seal.Content {
	return seal.Of("audit/1").Int(int64(r.Institution)).Int(r.At.UnixMicro()).
		Text(r.Actor).Text(string(r.Subject)).Text(r.Action).Text(r.Message)
}

// Audit records what the actor did. The record is written as the transaction
// commits, so it cannot be read back before then.
func (tx *Tx) Audit(subject Subject, action string, message phrase.Message) {
	tx.AuditAs(tx.Actor.Ref, subject, action, message)
}

// AuditAs is Audit on behalf of another actor, whose work this transaction carries.
func (tx *Tx) AuditAs(actor string, subject Subject, action string, message phrase.Message) {
	tx.AuditEach(1, func(int) AuditEvent { return AuditEvent{actor, subject, action, message} })
}

// AuditEvent is an audit record in the making.
type AuditEvent struct {
	Actor   string
	Subject Subject
	Action  string
	Message phrase.Message
}

// AuditEach is AuditAs for many records, most of which say the same.
func (tx *Tx) AuditEach(count int, event func(i int) AuditEvent) {
	var (
		records = slices.Grow(*tx.audited, count)
		last    phrase.Message
		encoded string
	)
	for i := range count {
		d := event(i)
		if i == 0 || len(d.Message.Args)+len(last.Args) > 0 || d.Message.Text != last.Text || d.Message.Literal != last.Literal {
			raw, _ := json.Marshal(d.Message) // only strings
			last, encoded = d.Message, string(raw)
		}
		records = append(records, AuditRecord{
			Institution: tx.Institution(), At: tx.Now, Actor: d.Actor, Subject: d.Subject, Action: d.Action, Message: encoded,
		})
	}
	*tx.audited = records
}

var auditTable = Table[AuditRecord]{Name: "audit_records", Columns: []Column[AuditRecord]{
	Int("institution_id", func(r *AuditRecord) access.InstitutionID { return r.Institution }),
	Time("at", func(r *AuditRecord) time.Time { return r.At }),
	Text("actor", func(r *AuditRecord) string { return r.Actor }),
	Text("subject", func(r *AuditRecord) Subject { return r.Subject }),
	Text("action", func(r *AuditRecord) string { return r.Action }),
	Text("message", func(r *AuditRecord) string { return r.Message }),
}}

func (tx *Tx) writeAudit(ctx context.Context) error {
	if len(*tx.audited) == 0 {
		return nil
	}
	var batch pgx.Batch
	batch.Queue(`select pg_advisory_xact_lock_shared($1, 0)`, lockAuditIDs)
	sealed := auditTable.With(Bytes("seal", func(r *AuditRecord) []byte { return tx.Keys.Seal(r.Content()) }))
	err := sealed.InsertAfter(ctx, tx, &batch, *tx.audited)
	if err == nil {
		err = tx.Send(ctx, &batch)
	}
	if err != nil {
		return fmt.Errorf("write the audit trail: %w", err)
	}
	return nil
}

// SettledAuditID returns an id at or below which no audit record will yet appear.
// Ids are drawn before their commits, so a reader that follows the trail must not
// go past it. Writers share a lock from drawing to committing, and this takes it
// alone for an instant.
func (d *DB) SettledAuditID(ctx context.Context) (id int64, err error) {
	err = pgx.BeginTxFunc(ctx, d.Pool, pgx.TxOptions{IsoLevel: pgx.ReadCommitted}, func(tx pgx.Tx) error {
		if _, err := tx.Exec(ctx, `select pg_advisory_xact_lock($1, 0)`, lockAuditIDs); err != nil {
			return err
		}
		return tx.QueryRow(ctx, `select coalesce(max(id), 0) from audit_records`).Scan(&id)
	})
	return id, err
}
