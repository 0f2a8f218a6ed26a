package billdb

import (
	"context"
	"time"

	"bursar/db"
	"bursar/domain/bill"
	"bursar/domain/phrase"
	"bursar/domain/ref"
)

// send stores an approved business's trades and puts their messages in the outbox.
func (d deal) send(ctx context.Context, tx *db.Tx, trades []bill.Trade) error {
	link, err := GetLink(ctx, tx)
	if err != nil {
		return err
	}
	d.State, d.ByPortal = bill.Underway, link.Portal()
	for _, trade := range trades {
		trade.Business, trade.State = d.ID, bill.Sent
		if err := saveTrade(ctx, tx, trade, link.QueryAfter); err != nil {
			return err
		}
		if err := queueMessage(ctx, tx, d.opening(trade), d.route()); err != nil {
			return err
		}
		if err := unparkMessages(ctx, tx, trade.ID.String()); err != nil {
			return err
		}
		tx.Audit(AboutBusiness(d.ID), "bill_trade.sent", phrase.Say("{0}: {1}", trade.Name(), bill.Sent))
	}
	return saveBusiness(ctx, tx, d.Business)
}

func (d deal) route() bill.MessageState {
	if d.ByPortal {
		return bill.MessageForPortal
	}
	return bill.MessageQueued
}

// opening is the first message of a trade.
func (d deal) opening(trade bill.Trade) bill.Message {
	m := bill.Message{
		ID: trade.ID.String(), Type: bill.TypeApplication, Trade: trade.ID.String(), Kind: d.Kind, From: d.holder.Party, To: d.Counterparty,
		Bill: trade.Face, Range: trade.Face.Stated(trade.Range), Amount: trade.Range.Amount(), Terms: d.Terms.Sent(), Interest: trade.Interest,
	}
	_, m.InHouse = d.inHouse()
	if d.IsAnswer() {
		m.Type, m.Request, m.Sign = bill.TypeReply, d.request.Ref, d.Signs
	}
	return m
}

const maxQueriesPerRound = 200

// QuerySilent asks the exchange about each trade that has had no news
// for too long, and waits twice as long before asking again. Silence frees no lock.
func QuerySilent(ctx context.Context, tx *db.Tx, link bill.Link) error {
	type silent struct {
		ID      ref.ID
		Queries int
	}
	due, err := db.All[silent](ctx, tx, `
		select t.id, t.queries from bill_trades t join bill_businesses u on u.id = t.business_id
		where u.institution_id = $1 and t.query_at <= $2 order by t.query_at limit $3 for update of t skip locked`,
		tx.Institution(), tx.Now, maxQueriesPerRound)
	if err != nil {
		return err
	}
	for _, trade := range due {
		if err := queryTrade(ctx, tx, trade.ID, trade.Queries+1, bill.Backoff(link.QueryAfter, trade.Queries+1)); err != nil {
			return err
		}
	}
	return nil
}

func queryTrade(ctx context.Context, tx *db.Tx, trade ref.ID, count int, wait time.Duration) error {
	if _, err := tx.Exec(ctx, `update bill_trades set queries = $2, query_at = $3 where id = $1`, trade, count, tx.Now.Add(wait)); err != nil {
		return err
	}
	if unsent, err := hasUnsentMessage(ctx, tx, trade.String()); err != nil || unsent {
		return err
	}
	return queueQuery(ctx, tx, trade.String())
}

// QueryNow has the business's open trades asked about at the next poll.
func QueryNow(ctx context.Context, tx *db.Tx, id ref.ID) error {
	if err := lockStock(ctx, tx); err != nil {
		return err
	}
	if _, err := GetBusiness(ctx, tx, id); err != nil {
		return err
	}
	_, err := tx.Exec(ctx, `update bill_trades set query_at = $2 where business_id = $1 and query_at is not null`, id, tx.Now)
	return err
}
