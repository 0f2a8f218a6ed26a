package billdb

import (
	"context"
	"time"

	"bursar/db"
	"bursar/db/ledgerdb"
	"bursar/domain/bill"
	"bursar/domain/money"
	"bursar/domain/phrase"
	"bursar/domain/ref"
)

// isOwing is true of a signed trade t whose payout could not be entered, has failed or has come back.
const isOwing = `(t.owing or exists (
	select from transactions where id = t.payout_id and state in ('failed', 'reversed') and id not in (` + ledgerdb.PaidAfterAllSQL + `)))`

// storedTrade is a trade as it is stored. Unpaid adds what has become of its payout since.
type storedTrade struct {
	bill.Trade
	Unpaid bool
}

var tradeRow = db.Row[storedTrade](func(t *storedTrade) db.Fields {
	return db.Fields{
		db.Into("t.id", &t.ID), db.Into("t.business_id", &t.Business), db.Into("coalesce(t.bill_id, 0)", &t.Bill),
		db.Into("t.range_start", &t.Range.Start), db.Into("t.range_end", &t.Range.End), db.Into("t.interest", &t.Interest),
		db.Into("t.state", &t.State), db.Into("t.reason", &t.Reason), db.Into("t.moved_at", &t.MovedAt),
		db.Into("t.receipt_id", &t.Receipt), db.Into("t.payout_id", &t.Payout), db.Into("t.owing", &t.Owing),
		db.Into("coalesce(r.face, u.draft)", &t.Face), db.Into(isOwing, &t.Unpaid),
	}
})

var selectTrades = `
	select ` + tradeRow.SQL() + `, t.seal
	from bill_trades t join bill_businesses u on u.id = t.business_id left join bill_requests r on r.id = u.request_id
	where u.institution_id = $1`

var tradeSeals = db.Seals[storedTrade]{
	Content: storedTrade.Content,
	Name:    func(t storedTrade) phrase.Message { return phrase.Say("Trade {0}", t.ID) },
	Scan:    tradeRow.Scan,
}

func tradesWhere(ctx context.Context, tx *db.Tx, where string, args ...any) ([]bill.Trade, error) {
	rows, err := tradeSeals.All(ctx, tx, selectTrades+` and `+where, append([]any{tx.Institution()}, args...)...)
	if err != nil {
		return nil, err
	}
	found := db.Map(rows, func(row storedTrade) bill.Trade {
		row.Owing = row.Unpaid
		return row.Trade
	})
	faces, err := facesByID(ctx, tx, db.Map(found, func(t bill.Trade) bill.ID { return t.Bill }))
	if err != nil {
		return nil, err
	}
	for i, trade := range found {
		if trade.Bill != 0 {
			found[i].Face = faces[trade.Bill]
		}
	}
	return found, nil
}

// Trades returns a business's trades. It has none before it is approved.
func Trades(ctx context.Context, tx *db.Tx, business ref.ID) ([]bill.Trade, error) {
	return tradesWhere(ctx, tx, `t.business_id = $2 order by t.no`, business)
}

// getTrade returns a trade, or db.ErrNotFound.
func getTrade(ctx context.Context, tx *db.Tx, id ref.ID) (bill.Trade, error) {
	return db.Only(tradesWhere(ctx, tx, `t.id = $2`, id))
}

// saveTrade also sets when to ask about an open trade, if no news comes.
func saveTrade(ctx context.Context, tx *db.Tx, t bill.Trade, queryAfter time.Duration) error {
	var queryAt *time.Time
	if t.State.Open() && queryAfter > 0 {
		queryAt = new(tx.Now.Add(queryAfter))
	}
	_, err := tx.Exec(ctx, `
		insert into bill_trades (id, business_id, bill_id, range_start, range_end, interest, state, reason, moved_at, query_at, receipt_id, payout_id, owing, seal)
		values ($1, $2, nullif($3::bigint, 0), $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14)
		on conflict (id) do update set (bill_id, state, reason, moved_at, query_at, receipt_id, payout_id, owing, seal)
			= (excluded.bill_id, $7, $8, $9, $10, $11, $12, $13, $14)`,
		t.ID, t.Business, t.Bill, t.Range.Start, t.Range.End, t.Interest, t.State, t.Reason, tx.Now, queryAt, t.Receipt, t.Payout, t.Owing,
		tradeSeals.Of(tx, storedTrade{Trade: t}))
	return err
}

// Tally is a count of like things and what they are worth.
type Tally struct {
	Count  int
	Amount money.Amount
}

// Backlog is the work on businesses that awaits someone.
type Backlog struct {
	Requests Tally // that nobody is answering
	AtPortal Tally // businesses whose answers staff have yet to record
	Silent   Tally // businesses with a trade that the exchange has not confirmed within an hour
	Owing    Tally // signatures with no payout that stands
}

// GetBacklog returns the backlog.
func GetBacklog(ctx context.Context, tx *db.Tx) (b Backlog, err error) {
	fields := db.Fields{
		db.Into("requests.count", &b.Requests.Count), db.Into("requests.amount", &b.Requests.Amount),
		db.Into("at_portal.count", &b.AtPortal.Count), db.Into("at_portal.amount", &b.AtPortal.Amount),
		db.Into("silent.count", &b.Silent.Count), db.Into("silent.amount", &b.Silent.Amount), db.Into("owing.count", &b.Owing.Count),
		db.Into("owing.amount", &b.Owing.Amount),
	}
	err = fields.Scan(tx.QueryRow(ctx, `
		select `+fields.SQL()+` from
			(select count(*), coalesce(sum(range_end - range_start + 1), 0)::bigint as amount from bill_requests
				where institution_id = $1 and state = 'waiting' and business_id is null) requests,
			(select count(*), coalesce(sum(amount), 0)::bigint as amount from bill_businesses
				where institution_id = $1 and state = 'underway' and by_portal) at_portal,
			(select count(*), coalesce(sum(amount), 0)::bigint as amount from bill_businesses u
				where institution_id = $1 and state = 'underway' and not by_portal
				and exists (select from bill_trades where business_id = u.id and state = 'sent' and moved_at < $2)) silent,
			(select count(*), coalesce(sum(u.amount - t.interest), 0)::bigint as amount from bill_trades t join bill_businesses u on u.id = t.business_id
				where u.institution_id = $1 and `+isOwing+`) owing`,
		tx.Institution(), tx.Now.Add(-bill.ConfirmationDue)))
	return b, err
}
