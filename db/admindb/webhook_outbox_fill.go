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

// outboxStride is how much of the trail one transaction follows.
const outboxStride = 2000

// outboxRecord is an audit record, with what never changes about its subject.
type outboxRecord struct {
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
	through := min(settled, marks[0]+outboxStride)
	records, err := db.Collect(ctx, tx, outboxRow.Scan, `select `+outboxRow.SQL()+`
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
	for _, record := range records {
		if !tx.Keys.Check(record.Content(), record.Seal) {
			continue // Bursar did not write it, and the sweep of seals will say so
		}
		d, err := record.delivery(tx, e, institution.Code)
		if err != nil {
			return false, err
		}
		batch.Queue(`
			insert into webhook_deliveries (id, institution_id, endpoint_id, type, body, seal, made_at, due_at)
			values ($1, $2, $3, $4, $5, $6, $7, $7) on conflict do nothing`,
			d.ID, tx.Institution(), e.ID, record.Action, d.Body, tx.Keys.Seal(d.Content()), tx.Now)
	}
	batch.Queue(`update webhook_endpoints set followed = $2 where id = $1`, e.ID, through)
	return through < settled, tx.Send(ctx, &batch)
}

var outboxRow db.Row[outboxRecord] = func(record *outboxRecord) db.Fields {
	r := &record.AuditRecord
	return db.Fields{
		db.Into("r.id", &record.No), db.Into("r.institution_id", &r.Institution), db.Into("r.at", &r.At), db.Into("r.actor", &r.Actor),
		db.Into("r.subject", &r.Subject), db.Into("r.action", &r.Action), db.Into("r.message", &r.Message), db.Into("r.seal", &record.Seal),
		db.Into("coalesce(t.kind, l.kind, d.kind, b.kind, q.kind, '')", &record.Kind),
		db.Into("coalesce(a.number, '')", &record.Account), db.Into("coalesce(h.code, '')", &record.Holder),
		db.Into("coalesce(t.amount, d.amount, b.amount, q.range_end - q.range_start + 1, 0)", &record.Amount), db.Into("t.day", &record.Day),
	}
}

func (record outboxRecord) delivery(tx *db.Tx, e site.Endpoint, institution string) (site.Delivery, error) {
	data := record.EventData
	subjectKind, id, _ := strings.Cut(string(record.Subject), ":")
	data.Institution, data.ID = institution, id
	if subjectKind != "transaction" {
		var message phrase.Message
		if err := json.Unmarshal([]byte(record.AuditRecord.Message), &message); err != nil {
			return site.Delivery{}, err
		}
		data.Message = message.String()
	}
	body, err := json.Marshal(site.Event{Type: record.Action, Timestamp: record.At.UTC(), Data: data})
	if err != nil {
		return site.Delivery{}, err
	}
	// With the time in it, since a restored database gives out a record's number again.
	messageID := tx.Keys.ID("webhook", e.ID.String(), strconv.FormatInt(record.No, 10), record.At.UTC().Format(time.RFC3339Nano))
	return site.Delivery{ID: messageID, Endpoint: e.ID, Body: string(body)}, nil
}
