package billpages

import (
	"context"
	"maps"

	"github.com/a-h/templ"

	"bursar/db"
	"bursar/db/billbusinessdb"
	"bursar/db/billgatewaydb"
	"bursar/domain/bill"
	"bursar/domain/bill/message"
	"bursar/handlers/page"
	"bursar/views/billview"
	"bursar/views/ui"
)

const parkedMessages = "/bill-messages?state=parked"

func listMessages(ctx context.Context, tx *db.Tx, r *page.Request) (templ.Component, error) {
	link, err := billgatewaydb.Link(ctx, tx)
	if err != nil {
		return nil, err
	}
	var state message.State
	businesses := map[string]bill.Business{}
	return page.List[message.Record]{
		Heading: ui.Heading{Title: "Exchange messages"},
		Above:   billview.LinkNotice(link),
		Filters: ui.Fields{ui.SelectField("state", "State", &state,
			ui.Options(message.Parked, message.Queued, message.Delivered, message.ForPortal, message.Handled, message.Dismissed))},
		Table: billview.Messages(businesses),
		Fetch: func(after page.Cursor, limit int) ([]message.Record, error) {
			messages, err := billgatewaydb.List(ctx, tx, state, after.Int(), limit)
			if err != nil {
				return nil, err
			}
			found, err := billbusinessdb.OfTrades(ctx, tx, db.Map(messages, func(m message.Record) string { return m.Trade }))
			maps.Copy(businesses, found)
			return messages, err
		},
		Cursor: func(m message.Record) page.Cursor { return page.IntCursor(m.No) },
	}.Show(ctx, tx, r)
}

func retryMessage(ctx context.Context, tx *db.Tx, r *page.Request, _ string) (page.Done, error) {
	if err := billgatewaydb.Retry(ctx, tx, r.Int("no"), billbusinessdb.Handle); err != nil {
		return page.Done{}, err
	}
	retried, err := billgatewaydb.Get(ctx, tx, r.Int("no"))
	if retried.State == message.Parked {
		return page.Done{To: parkedMessages, Notice: ui.Say(ui.Warn, "Message {0} is still parked: {1}", retried.No, retried.Reason)}, err
	}
	return page.Success(parkedMessages, "Message {0} has been handled.", retried.No), err
}

func dismissMessage(ctx context.Context, tx *db.Tx, r *page.Request) (page.Form, error) {
	parked, err := billgatewaydb.Get(ctx, tx, r.Int("no"))
	var reason string
	return page.Form{
		Heading: ui.Heading{Title: "Set the message aside", Lead: parked.Reason, Back: billview.ToMessages},
		Fields:  ui.Fields{ui.TextField("reason", "Reason", &reason).Hint("The message is kept, and is never acted on.")},
		Submit:  "Set the message aside",
		Run: func(string) (page.Done, error) {
			return page.Success(parkedMessages, "Message {0} set aside: {1}", parked.No, reason), billgatewaydb.Dismiss(ctx, tx, parked.No, reason)
		},
	}, err
}
