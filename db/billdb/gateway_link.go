package billdb

import (
	"context"
	"errors"
	"time"

	"bursar/db"
	"bursar/db/jobargs"
	"bursar/domain/bill"
	"bursar/domain/fault"
	"bursar/domain/phrase"
	"bursar/domain/seal"
)

// Connect takes the institution out of portal mode. Businesses that were approved
// before stay with the portal.
func Connect(ctx context.Context, tx *db.Tx, link bill.Link) (changed bool, err error) {
	before, err := GetLink(ctx, tx)
	if err != nil && fault.Code(err) != seal.CodeBroken {
		return false, err
	}
	link.PolledAt, link.Failure = before.PolledAt, before.Failure
	if link == before {
		return false, nil
	}
	tx.Audit(db.About("institution", tx.Institution()), "exchange.connected", phrase.Say("Connected to the bill exchange at {0}.", link.BaseURL))
	_, err = tx.Exec(ctx, `
		insert into bill_exchanges (institution_id, member, base_url, api_key_env, request_timeout, poll_every, query_after, seal)
		values ($1, $2, $3, $4, $5, $6, $7, $8)
		on conflict (institution_id) do update set (member, base_url, api_key_env, request_timeout, poll_every, query_after, seal) = ($2, $3, $4, $5, $6, $7, $8)`,
		tx.Institution(), link.Member, link.BaseURL, link.APIKeyEnv, int64(link.RequestTimeout), int64(link.PollEvery), int64(link.QueryAfter),
		linkSeals.Of(tx, link))
	return true, err
}

// Disconnect puts the institution back into portal mode.
func Disconnect(ctx context.Context, tx *db.Tx) error {
	tx.Audit(db.About("institution", tx.Institution()), "exchange.disconnected", phrase.Say("Disconnected from the bill exchange."))
	_, err := tx.Exec(ctx, `delete from bill_exchanges where institution_id = $1`, tx.Institution())
	return err
}

// GetLink returns how the institution reaches the exchange, if it does. It refuses one whose seal is broken.
func GetLink(ctx context.Context, tx *db.Tx) (bill.Link, error) {
	link, err := db.Only(linkSeals.All(ctx, tx, selectLink, tx.Institution()))
	if errors.Is(err, db.ErrNotFound) {
		return bill.Link{}, nil
	}
	return link, err
}

// nextPoll is when the exchange e is next called: to poll it, or sooner for a message that waits to be sent again.
const nextPoll = `least(coalesce(polled_at + poll_every / 1000 * interval '1 microsecond', $1), (
	select greatest(min(due_at), polled_at + interval '1 second') from bill_messages
	where institution_id = e.institution_id and state = 'queued' and e.failure = '' having count(*) > 0))`

// NextPoll returns how soon the institution should call its exchange. In portal mode it gives db.ErrNotFound.
func NextPoll(ctx context.Context, tx *db.Tx) (time.Duration, error) {
	at, err := db.Value[time.Time](ctx, tx, `select `+nextPoll+` from bill_exchanges e where institution_id = $2`, tx.Now, tx.Institution())
	if err != nil {
		return 0, err
	}
	return at.Sub(tx.Now), nil
}

// Repair adds a job for each exchange that is to be called before the next repair, and has none.
func Repair(ctx context.Context, tx *db.Tx) error {
	owed, err := db.All[jobargs.PollExchange](ctx, tx, `select institution_id from bill_exchanges e where `+nextPoll+` <= $2`,
		tx.Now, tx.Now.Add(db.JobsDueWithin))
	if err != nil {
		return err
	}
	return db.EnqueueMissing(ctx, tx, owed...)
}

// NoteExchangeCall notes a round of calls to the exchange, and what went wrong if anything did.
func NoteExchangeCall(ctx context.Context, tx *db.Tx, failure error) error {
	var text string
	if failure != nil {
		text = failure.Error()
	}
	_, err := tx.Exec(ctx, `
		update bill_exchanges set polled_at = $2, failure = $3, failures = case when $3 = '' then 0 when failure = '' then 1 else failures + 1 end
		where institution_id = $1`, tx.Institution(), tx.Now, text)
	return err
}
