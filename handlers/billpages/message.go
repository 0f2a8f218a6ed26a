package billpages

import (
	"context"
	"maps"

	"github.com/a-h/templ"

	"bursar/db"
	"bursar/db/billdb"
	"bursar/domain/bill"
	"bursar/handlers/page"
	"bursar/views/billview"
	"bursar/views/ui"
)

const parkedMessages = "/bill-messages?state=parked"

func listMessages(ctx context.Context, tx *db.Tx, r *page.Request) (templ.Component, error) {
	link, err := billdb.GetLink(ctx, tx)
	if err != nil {
		return nil, err
	}
	var state bill.MessageState
	businesses := map[string]bill.Business{}
	return page.List[bill.StoredMessage]{
		Heading: ui.Heading{Title: "Exchange messages"},
		Above:   billview.LinkNotice(link),
		Filters: ui.Fields{ui.SelectField("state", "State", &state,
			ui.Options(bill.MessageParked, bill.MessageQueued, bill.MessageDelivered, bill.MessageForPortal, bill.MessageHandled, bill.MessageDismissed))},
		Table: billview.Messages(businesses),
		Fetch: func(after page.Cursor, limit int) ([]bill.StoredMessage, error) {
			messages, err := billdb.Messages(ctx, tx, state, after.Int(), limit)
			if err != nil {
				return nil, err
			}
			found, err := billdb.BusinessesOfTrades(ctx, tx, db.Map(messages, func(m bill.StoredMessage) string { return m.Trade }))
			if err != nil {
				return nil, err
			}
			maps.Copy(businesses, found)
			return messages, nil
		},
		Cursor: func(m bill.StoredMessage) page.Cursor { return page.IntCursor(m.No) },
	}.Show(ctx, tx, r)
}

func retryMessage(ctx context.Context, tx *db.Tx, r *page.Request, _ string) (page.Done, error) {
	if err := billdb.RetryMessage(ctx, tx, r.Int("no")); err != nil {
		return page.Done{}, err
	}
	retried, err := billdb.GetMessage(ctx, tx, r.Int("no"))
	if retried.State == bill.MessageParked {
		return page.Done{To: parkedMessages, Notice: ui.Say(ui.Warn, "Message {0} is still parked: {1}", retried.No, retried.Reason)}, err
	}
	return page.Success(parkedMessages, "Message {0} has been handled.", retried.No), err
}

func dismissMessage(ctx context.Context, tx *db.Tx, r *page.Request) (page.Form, error) {
	parked, err := billdb.GetMessage(ctx, tx, r.Int("no"))
	if err != nil {
		return page.Form{}, err
	}
	var reason string
	return page.Form{
		Heading: ui.Heading{Title: "Set the message aside", Lead: parked.Reason, Back: billview.ToMessages},
		Fields:  ui.Fields{ui.TextField("reason", "Reason", &reason).Hint("The message is kept, and is never acted on.")},
		Submit:  "Set the message aside",
		Run: func(string) (page.Done, error) {
			return page.Success(parkedMessages, "Message {0} set aside: {1}", parked.No, reason), billdb.DismissMessage(ctx, tx, parked.No, reason)
		},
	}, nil
}
