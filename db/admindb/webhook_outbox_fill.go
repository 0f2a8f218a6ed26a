package admindb

import (
	"context"
	"encoding/json"
	"strconv"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"

	"bursar/db"
	"bursar/domain/phrase"
	"bursar/domain/site"
)

// stride is how much of the trail one transaction follows.
const stride = 2000

// happening is an audit record, with what never changes about its subject.
type happening struct {
	No int64
	db.AuditRecord
	Seal []byte
	site.EventData
}

// FillOutbox puts into the outbox what the endpoint wants of the next stretch of the trail, up
// to settled, which is db.DB.SettledAuditID. It reports whether more is left.
func FillOutbox(ctx context.Context, tx *db.Tx, e site.Endpoint, settled int64) (more bool, err error) {
	marks, err := db.Values[int64](ctx, tx, `select followed from webhook_endpoints where id = $1 and not removed for no key update`, e.ID)
	if err != nil || len(marks) == 0 || marks[0] >= settled {
		return false, err
	}
	through := min(settled, marks[0]+stride)
	happenings, err := db.Collect(ctx, tx, scanHappening, `
		select r.id, r.institution_id, r.at, r.actor, r.subject, r.action, r.message, r.seal,
			coalesce(t.kind, l.kind, d.kind, b.kind, q.kind, ''), coalesce(a.number, ''), coalesce(h.code, ''),
			coalesce(t.amount, d.amount, b.amount, q.range_end - q.range_start + 1, 0), t.day
		from audit_records r
		left join transactions t on t.id = substring(r.subject from '^transaction:([0-9a-f]{32})$')::uuid
		left join alerts l on l.id = substring(r.subject from '^alert:(\d{1,18})$')::bigint
		left join discrepancies d on d.id = substring(r.subject from '^discrepancy:(\d{1,18})$')::bigint
		left join bill_businesses b on b.id = substring(r.subject from '^bill_business:([0-9a-f]{32})$')::uuid
		left join bill_requests q on q.id = substring(r.subject from '^bill_request:(\d{1,18})$')::bigint
		left join bill_holders h on h.id = coalesce(b.holder_id, q.holder_id)
		left join accounts a on a.id = coalesce(t.account_id, d.account_id)
		where r.id > $2 and r.id <= $3 and r.institution_id = $1 and r.action = any($4) order by r.id`,
		tx.Institution(), marks[0], through, site.EventTypes(e.Topics...))
	if err != nil {
		return false, err
	}
	institution, err := OwnInstitution(ctx, tx)
	if err != nil {
		return false, err
	}
	var batch pgx.Batch
	for _, h := range happenings {
		if !tx.Keys.Check(h.Content(), h.Seal) {
			continue // Bursar did not write it, and the sweep of seals will say so
		}
		d, err := h.delivery(tx, e, institution.Code)
		if err != nil {
			return false, err
		}
		batch.Queue(`
			insert into webhook_deliveries (id, institution_id, endpoint_id, type, body, seal, made_at, due_at)
			values ($1, $2, $3, $4, $5, $6, $7, $7) on conflict do nothing`,
			d.ID, tx.Institution(), e.ID, h.Action, d.Body, tx.Keys.Seal(d.Content()), tx.Now)
	}
	batch.Queue(`update webhook_endpoints set followed = $2 where id = $1`, e.ID, through)
	return through < settled, tx.Send(ctx, &batch)
}

func scanHappening(row pgx.CollectableRow) (h happening, err error) {
	r := &h.AuditRecord
	err = row.Scan(&h.No, &r.Institution, &r.At, &r.Actor, &r.Subject, &r.Action, &r.Message, &h.Seal, &h.Kind, &h.Account, &h.Holder, &h.Amount, &h.Day)
	return h, err
}

func (h happening) delivery(tx *db.Tx, e site.Endpoint, institution string) (site.Delivery, error) {
	data := h.EventData
	record, id, _ := strings.Cut(string(h.Subject), ":")
	data.Institution, data.ID = institution, id
	if record != "transaction" {
		var message phrase.Message
		if err := json.Unmarshal([]byte(h.AuditRecord.Message), &message); err != nil {
			return site.Delivery{}, err
		}
		data.Message = message.String()
	}
	body, err := json.Marshal(site.Event{Type: h.Action, Timestamp: h.At.UTC(), Data: data})
	// With the time in it, since a restored database gives out a record's number again.
	messageID := tx.Keys.ID("webhook", e.ID.String(), strconv.FormatInt(h.No, 10), h.At.UTC().Format(time.RFC3339Nano))
	return site.Delivery{ID: messageID, Endpoint: e.ID, Body: string(body)}, err
}
