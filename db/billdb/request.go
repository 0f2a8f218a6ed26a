package billdb

import (
	"context"
	"errors"

	"bursar/db"
	"bursar/db/reviewdb"
	"bursar/domain/bill"
	"bursar/domain/fault"
	"bursar/domain/phrase"
)

// AboutRequest is the subject of a request's audit records.
func AboutRequest(id bill.RequestID) db.Subject { return db.About("bill_request", id) }

var requestRow = db.Row[bill.Request](func(r *bill.Request) db.Fields {
	return db.Fields{
		db.Into("id", &r.ID), db.Into("ref", &r.Ref), db.Into("holder_id", &r.Holder), db.Into("kind", &r.Kind),
		db.Into("from_party", &r.From), db.Into("face", &r.Face), db.Into("range_start", &r.Range.Start),
		db.Into("range_end", &r.Range.End), db.Into("terms", &r.Terms), db.Into("interest", &r.Interest), db.Into("back", &r.Back),
		db.Into("state", &r.State), db.Into("business_id", &r.Business), db.Into("origin_id", &r.Origin),
		db.Into("received_at", &r.ReceivedAt),
	}
})

var selectRequests = `select ` + requestRow.SQL() + `, seal from bill_requests where institution_id = $1`

var requestSeals = db.Seals[bill.Request]{
	Content: bill.Request.Content,
	Name:    func(r bill.Request) phrase.Message { return phrase.Say("Bill request {0}", r.Ref) },
	Scan:    requestRow.Scan,
}

func requestsWhere(ctx context.Context, tx *db.Tx, where string, args ...any) ([]bill.Request, error) {
	return requestSeals.All(ctx, tx, selectRequests+` and `+where, append([]any{tx.Institution()}, args...)...)
}

// Request returns a request, or db.ErrNotFound.
func Request(ctx context.Context, tx *db.Tx, id bill.RequestID) (bill.Request, error) {
	return db.Only(requestsWhere(ctx, tx, `id = $2`, id))
}

// RequestByRef returns the request that the applicant's trade made, or db.ErrNotFound.
func RequestByRef(ctx context.Context, tx *db.Tx, trade string) (bill.Request, error) {
	return db.Only(requestsWhere(ctx, tx, `ref = $2`, trade))
}

// Requests returns up to limit requests before the given one, newest first. An
// empty state selects all.
func Requests(ctx context.Context, tx *db.Tx, state bill.RequestState, before bill.RequestID, limit int) ([]bill.Request, error) {
	return requestSeals.AsFound(ctx, tx, selectRequests+` and $2 in ('', state) and ($3::bigint = 0 or id < $3) order by id desc limit $4`,
		tx.Institution(), state, before, limit)
}

// receiveRequest puts a request in the inbox, unless it is there already.
func receiveRequest(ctx context.Context, tx *db.Tx, r bill.Request) error {
	first, err := RequestByRef(ctx, tx, r.Ref)
	if err == nil && !first.Repeats(r) {
		return fault.Invalid("request_differs", "A request with the reference {0} is already recorded, and differs. If that one is wrong, record it as withdrawn, and enter this one with no reference.", r.Ref).On("ref")
	}
	if !errors.Is(err, db.ErrNotFound) {
		return err
	}
	known, err := FindBill(ctx, tx, r.Face.Number)
	if err != nil {
		return err
	}
	if known.ID != 0 {
		if err := known.Agrees(r.Face); err != nil {
			return err
		}
	}
	r.State = bill.Waiting
	r.ID, err = db.Value[bill.RequestID](ctx, tx, `
		insert into bill_requests (institution_id, ref, holder_id, kind, from_party, face, range_start, range_end, terms, interest, back, state, origin_id, received_at, seal)
		values ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14, $15) returning id`,
		tx.Institution(), r.Ref, r.Holder, r.Kind, r.From, r.Face, r.Range.Start, r.Range.End, r.Terms, r.Interest, r.Back, r.State, r.Origin, tx.Now,
		requestSeals.Of(tx, r))
	if err != nil {
		return err
	}
	tx.Audit(AboutRequest(r.ID), "bill_request.received", phrase.Say("Request received from {0}.", r.From.Name))
	return nil
}

// checkPortalRequest refuses a request, entered from the portal, that is dated ahead, has ended or
// is in the inbox already. The portal locks a range for one request at a time.
func checkPortalRequest(ctx context.Context, tx *db.Tx, m bill.Message) error {
	r, err := m.AsRequest(0)
	if err != nil {
		return err
	}
	if err := r.Face.CheckIssued(Today(tx)); err != nil {
		return err
	}
	first, err := RequestByRef(ctx, tx, r.Ref)
	if err == nil && first.State != bill.Waiting {
		return fault.Conflict("request_ended", "Request {0} is already recorded, and has ended: {1}. If it is waiting at the portal, enter it with no reference.", r.Ref, first.State).On("ref")
	}
	if err != nil && !errors.Is(err, db.ErrNotFound) {
		return err
	}
	twins, err := requestsWhere(ctx, tx, `state = 'waiting' and ref <> $2 and face->>'number' = $3 and range_start <= $5 and range_end >= $4 order by id limit 1`,
		r.Ref, r.Face.Number, r.Range.Start, r.Range.End)
	if err != nil || len(twins) == 0 {
		return err
	}
	return fault.Conflict("request_repeated", "Request {0} already awaits our answer for this range. If it is wrong, record it as withdrawn first.", twins[0].Ref).On("range")
}

// checkUnanswered refuses staff's report that a request was withdrawn while its approved
// answer is open, since that answer could still be recorded as confirmed.
func checkUnanswered(ctx context.Context, tx *db.Tx, m bill.Message) error {
	open, err := businessesWhere(ctx, tx, `state = 'underway' and request_id = (select id from bill_requests where institution_id = $1 and ref = $2)`, m.Trade)
	if err != nil || len(open) == 0 {
		return err
	}
	return fault.Conflict("request_locked", "Our answer to it has been approved. First record what the portal says of business {0}.", open[0].No)
}

func saveRequest(ctx context.Context, tx *db.Tx, r bill.Request) error {
	_, err := tx.Exec(ctx, `update bill_requests set state = $2, business_id = $3, seal = $4 where id = $1`,
		r.ID, r.State, r.Business, requestSeals.Of(tx, r))
	return err
}

// unlockRequest lets someone else answer the request, after an answer that came to nothing.
func (d deal) unlockRequest(ctx context.Context, tx *db.Tx) error {
	_, err := tx.Exec(ctx, `update bill_requests set business_id = null where id = $1 and business_id = $2`, d.Request, d.ID)
	return err
}

// revokeRequest ends a request that its applicant has taken back, and any answer to it
// that awaits review. An answer that has been sent is for the exchange to refuse.
func revokeRequest(ctx context.Context, tx *db.Tx, trade, reason string) error {
	request, err := RequestByRef(ctx, tx, trade)
	switch {
	case errors.Is(err, db.ErrNotFound):
		return fault.NotFound("unknown_request", "We have had no request with the reference “{0}”.", trade)
	case err == nil && request.State == bill.RequestSigned:
		return request.CheckOpen(request.Business)
	case err != nil || request.State != bill.Waiting:
		return err
	}
	request.State = bill.RequestWithdrawn
	why := because(phrase.Say("Withdrawn by the applicant"), reason)
	tx.Audit(AboutRequest(request.ID), "bill_request.revoked", why)
	if err := saveRequest(ctx, tx, request); err != nil || request.Business.IsZero() {
		return err
	}
	if err := abandonBusiness(ctx, tx, request.Business, bill.Cancelled); err != nil {
		return err
	}
	return reviewdb.Void(ctx, tx, why, AboutBusiness(request.Business))
}

func because(what phrase.Message, reason string) phrase.Message {
	if reason == "" {
		return what
	}
	return phrase.Say("{0} ({1})", what, reason)
}
