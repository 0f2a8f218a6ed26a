package sitepages

import (
	"context"
	"net/http"

	"github.com/a-h/templ"

	"bursar/db"
	"bursar/db/admindb"
	"bursar/domain/access"
	"bursar/domain/phrase"
	"bursar/domain/site"
	"bursar/handlers/page"
	"bursar/views/siteview"
	"bursar/views/ui"
)

type webhookPages struct{ page.Config }

func registerWebhooks(router *page.Router) {
	p := webhookPages{router.Config}
	router.Get(siteview.WebhooksPath, access.ReadSettings, p.list)
	router.Form(siteview.WebhooksPath+"/new", access.ManageSettings, p.add)
	router.Form(siteview.WebhooksPath+"/:id/remove", access.ManageSettings, removeEndpoint)
	router.Post(siteview.WebhooksPath+"/:id/retry", access.ManageSettings, retryDeliveries)
	router.Handle(siteview.WebhooksPath+"/:id/secret", access.ManageSettings, p.secret, http.MethodGet)
}

func (p webhookPages) list(ctx context.Context, tx *db.Tx, r *page.Request) (templ.Component, error) {
	endpoints, err := admindb.Endpoints(ctx, tx)
	if err != nil {
		return nil, err
	}
	var state site.DeliveryState
	return page.List[site.Delivery]{
		Heading: ui.Heading{Title: "Webhooks", Actions: []ui.Action{
			{Label: "Add a webhook", Href: siteview.WebhooksPath + "/new", Needs: access.ManageSettings, Primary: true},
		}},
		Above:   siteview.Endpoints(endpoints, p.Webhooks),
		Filters: ui.Fields{ui.SelectField("state", "State", &state, ui.Options(site.DeliveryStates...))},
		Table:   siteview.Deliveries,
		Fetch: func(after page.Cursor, limit int) ([]site.Delivery, error) {
			return admindb.Deliveries(ctx, tx, state, after.Int(), limit)
		},
		Cursor: func(d site.Delivery) page.Cursor { return page.IntCursor(d.No) },
	}.Show(ctx, tx, r)
}

func (p webhookPages) add(ctx context.Context, tx *db.Tx, _ *page.Request) (page.Form, error) {
	var e site.Endpoint
	return page.Form{
		Heading: ui.Heading{Title: "Add a webhook", Back: siteview.BackToWebhooks},
		Above:   siteview.AllowedAddresses(p.Webhooks),
		Fields: ui.Fields{
			ui.TextField("url", "Webhook address", &e.URL),
			ui.ChecksField("topics", "What is sent", &e.Topics, ui.Options(site.Topics...)),
		},
		Submit: "Send for review",
		Run: func(key string) (page.Done, error) {
			return page.SentForReview(admindb.RequestAddEndpoint(ctx, tx, key, p.Webhooks, e.URL, e.Topics))
		},
	}, nil
}

func removeEndpoint(ctx context.Context, tx *db.Tx, r *page.Request) (page.Form, error) {
	e, err := admindb.Endpoint(ctx, tx, r.ID("id"))
	if err != nil {
		return page.Form{}, err
	}
	return page.Form{
		Heading: ui.Heading{Name: phrase.Say("Stop webhooks to {0}", e.URL), Back: siteview.BackToWebhooks},
		Above:   ui.Facts(siteview.EndpointFacts(e)...),
		Submit:  "Send for review",
		Run: func(key string) (page.Done, error) {
			return page.SentForReview(admindb.RequestRemoveEndpoint(ctx, tx, key, e))
		},
	}, nil
}

func retryDeliveries(ctx context.Context, tx *db.Tx, r *page.Request, _ string) (page.Done, error) {
	e, err := admindb.Endpoint(ctx, tx, r.ID("id"))
	if err != nil {
		return page.Done{}, err
	}
	count, err := admindb.RetryDeliveries(ctx, tx, e)
	if err != nil {
		return page.Done{}, err
	}
	return page.Success(siteview.WebhooksPath, "Messages to be sent again: {0}.", count), nil
}

func (p webhookPages) secret(r *page.Request) error {
	ctx := r.Context()
	e, err := db.Read(ctx, p.DB, r.Actor, func(tx *db.Tx) (site.Endpoint, error) { return admindb.Endpoint(ctx, tx, r.ID("id")) })
	if err != nil {
		return err
	}
	if e.Broken {
		return db.ErrNotFound // it may be another institution's
	}
	if err := r.Audit("webhook.secret_shown", phrase.Say("Saw the signing secret of {0}.", e.URL)); err != nil {
		return err
	}
	return r.Render(http.StatusOK, siteview.EndpointSecret(e, e.Secret(p.DB.Keys)))
}
