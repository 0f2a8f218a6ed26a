// Package webhookpages lets an administrator set up webhooks, and shows their deliveries.
package webhookpages

import (
	"context"
	"net/http"

	"github.com/a-h/templ"

	"bursar/db"
	"bursar/db/webhookdb"
	"bursar/domain/access"
	"bursar/domain/phrase"
	"bursar/domain/review"
	"bursar/domain/webhook"
	"bursar/handlers/page"
	"bursar/views/reviewview"
	"bursar/views/setupview"
	"bursar/views/ui"
	"bursar/views/webhookview"
)

type pages struct{ page.Config }

// Register adds the pages.
func Register(router *page.Router) {
	p := pages{router.Config}
	router.Get(webhookview.Path, access.ReadSettings, p.list)
	router.Form(webhookview.Path+"/new", access.ManageSettings, p.add)
	router.Form(webhookview.Path+"/:id/remove", access.ManageSettings, remove)
	router.Post(webhookview.Path+"/:id/retry", access.ManageSettings, retry)
	router.Handle(webhookview.Path+"/:id/secret", access.ManageSettings, p.secret, http.MethodGet)
}

func (p pages) list(ctx context.Context, tx *db.Tx, r *page.Request) (templ.Component, error) {
	endpoints, err := webhookdb.Endpoints(ctx, tx)
	if err != nil {
		return nil, err
	}
	var state webhook.State
	return page.List[webhook.Delivery]{
		Heading: ui.Heading{Title: "Webhooks", Actions: []ui.Action{
			{Label: "Add a webhook", Href: webhookview.Path + "/new", Needs: access.ManageSettings, Primary: true},
		}},
		Above:   webhookview.Endpoints(endpoints, p.Webhooks),
		Filters: ui.Fields{ui.SelectField("state", "State", &state, ui.Options(webhook.States...))},
		Table:   webhookview.Deliveries,
		Fetch: func(after page.Cursor, limit int) ([]webhook.Delivery, error) {
			return webhookdb.Deliveries(ctx, tx, state, after.Int(), limit)
		},
		Cursor: func(d webhook.Delivery) page.Cursor { return page.IntCursor(d.No) },
	}.Show(ctx, tx, r)
}

func (p pages) add(ctx context.Context, tx *db.Tx, _ *page.Request) (page.Form, error) {
	var e webhook.Endpoint
	return page.Form{
		Heading: ui.Heading{Title: "Add a webhook", Back: webhookview.Back},
		Above:   setupview.Allowed(p.Webhooks),
		Fields: ui.Fields{
			ui.TextField("url", "Webhook address", &e.URL),
			ui.ChecksField("topics", "What is sent", &e.Topics, ui.Options(webhook.Topics...)),
		},
		Submit: "Send for review",
		Run: func(key string) (page.Done, error) {
			return sent(webhookdb.RequestAdd(ctx, tx, key, p.Webhooks, e.URL, e.Topics))
		},
	}, nil
}

func remove(ctx context.Context, tx *db.Tx, r *page.Request) (page.Form, error) {
	e, err := webhookdb.Endpoint(ctx, tx, r.ID("id"))
	return page.Form{
		Heading: ui.Heading{Name: phrase.Say("Stop webhooks to {0}", e.URL), Back: webhookview.Back},
		Above:   ui.Facts(webhookview.Facts(e)...),
		Submit:  "Send for review",
		Run:     func(key string) (page.Done, error) { return sent(webhookdb.RequestRemove(ctx, tx, key, e)) },
	}, err
}

func sent(asked review.Review, err error) (page.Done, error) {
	return page.Success(reviewview.Path(asked), "Sent for review: {0}", asked.Title), err
}

func retry(ctx context.Context, tx *db.Tx, r *page.Request, _ string) (page.Done, error) {
	e, err := webhookdb.Endpoint(ctx, tx, r.ID("id"))
	if err != nil {
		return page.Done{}, err
	}
	count, err := webhookdb.Retry(ctx, tx, e)
	return page.Success(webhookview.Path, "Messages to be sent again: {0}.", count), err
}

func (p pages) secret(r *page.Request) error {
	ctx := r.Context()
	e, err := db.Read(ctx, p.DB, r.Actor, func(tx *db.Tx) (webhook.Endpoint, error) { return webhookdb.Endpoint(ctx, tx, r.ID("id")) })
	if err != nil {
		return err
	}
	if e.Broken {
		return db.ErrNotFound // it may be another institution's
	}
	if err := r.Audit("webhook.secret_shown", phrase.Say("Saw the signing secret of {0}.", e.URL)); err != nil {
		return err
	}
	return r.Render(http.StatusOK, webhookview.Secret(e, e.Secret(p.DB.Keys)))
}
