package admindb

import (
	"context"

	"bursar/db"
	"bursar/db/reviewdb"
	"bursar/domain/access"
	"bursar/domain/fault"
	"bursar/domain/phrase"
	"bursar/domain/ref"
	"bursar/domain/review"
	"bursar/domain/site"
)

// EndpointChange adds an endpoint, or removes the one that Remove names.
type EndpointChange struct {
	URL    string       `json:"url"`
	Topics []site.Topic `json:"topics"`
	Remove ref.ID       `json:"remove,omitzero"`
}

// endpointReview is the second signature on an endpoint. Removing one needs it too, since that silences alerts.
var endpointReview = reviewdb.Kind[EndpointChange]{
	Name: "webhook", Label: "Change of a webhook", Permission: access.ReviewSettings,
	Approve: func(ctx context.Context, tx *db.Tx, decided review.Review, change EndpointChange) error {
		if change.Remove.IsZero() {
			return addEndpoint(ctx, tx, site.Endpoint{ID: decided.ID, Institution: tx.Institution(), URL: change.URL, Topics: change.Topics})
		}
		return removeEndpoint(ctx, tx, change.Remove)
	},
}

// RequestAddEndpoint sends a new endpoint to review.
func RequestAddEndpoint(ctx context.Context, tx *db.Tx, key string, allowed site.AllowList, url string, topics []site.Topic) (review.Review, error) {
	if err := allowed.Check(url); err != nil {
		return review.Review{}, fault.On("url", err)
	}
	if len(site.EventTypes(topics...)) == 0 {
		return review.Review{}, fault.Invalid("no_topic", "Choose what to send.").On("topics")
	}
	if err := checkNewEndpoint(ctx, tx, url); err != nil {
		return review.Review{}, err
	}
	return requestEndpointChange(ctx, tx, key, "Send webhooks to {0}", EndpointChange{URL: url, Topics: topics})
}

// RequestRemoveEndpoint sends the removal of an endpoint to review.
func RequestRemoveEndpoint(ctx context.Context, tx *db.Tx, key string, e site.Endpoint) (review.Review, error) {
	return requestEndpointChange(ctx, tx, key, "Stop webhooks to {0}", EndpointChange{URL: e.URL, Topics: e.Topics, Remove: e.ID})
}

func requestEndpointChange(ctx context.Context, tx *db.Tx, key string, title phrase.Text, change EndpointChange) (review.Review, error) {
	content := review.Content{Title: phrase.Say(title, change.URL), Link: "/webhooks"}
	for _, topic := range change.Topics {
		content.Facts = append(content.Facts, phrase.Is("What is sent", topic))
	}
	return endpointReview.Request(ctx, tx, tx.CallerID(key), reviewdb.Proposal{Subject: aboutEndpoint(change.URL), Content: content}, change)
}

func aboutEndpoint(url string) db.Subject { return db.About("webhook", url) }

func checkNewEndpoint(ctx context.Context, tx *db.Tx, url string) error {
	all, err := Endpoints(ctx, tx)
	if err != nil {
		return err
	}
	return site.CheckNewEndpoint(all, url)
}

// addEndpoint starts the endpoint at the end of the trail: it is not told of the past.
func addEndpoint(ctx context.Context, tx *db.Tx, e site.Endpoint) error {
	if err := checkNewEndpoint(ctx, tx, e.URL); err != nil {
		return err
	}
	tx.Audit(aboutEndpoint(e.URL), "webhook.added", phrase.Say("Send webhooks to {0}", e.URL))
	_, err := tx.Exec(ctx, `
		insert into webhook_endpoints (id, institution_id, url, topics, removed, followed, seal)
		select $1, $2, $3, $4, false, coalesce(max(id), 0), $5 from audit_records`, e.ID, e.Institution, e.URL, e.Topics, tx.Keys.Seal(e.Content()))
	return err
}

func removeEndpoint(ctx context.Context, tx *db.Tx, id ref.ID) error {
	e, err := Endpoint(ctx, tx, id)
	if err != nil {
		return err
	}
	e.Removed = true
	tx.Audit(aboutEndpoint(e.URL), "webhook.removed", phrase.Say("Stop webhooks to {0}", e.URL))
	if _, err = tx.Exec(ctx, `update webhook_endpoints set removed = true, seal = $2 where id = $1`, id, tx.Keys.Seal(e.Content())); err != nil {
		return err
	}
	_, err = tx.Exec(ctx, `update webhook_deliveries set state = 'failed', result = $2 where endpoint_id = $1 and state = 'waiting'`,
		id, phrase.Say("The webhook was removed."))
	return err
}
