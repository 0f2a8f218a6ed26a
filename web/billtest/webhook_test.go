package billtest_test

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"

	"bursar/domain/access"
	"bursar/domain/outbound"
	"bursar/domain/webhook"
	"bursar/web/webtest"
)

func TestAWebhookHearsHowABusinessEnds(t *testing.T) {
	t.Parallel()
	var heard sync.Map
	receiver := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		var event webhook.Event
		assert.NoError(t, json.NewDecoder(r.Body).Decode(&event))
		heard.Store(event.Type, event.Data.Holder+" "+event.Data.Kind+" "+event.Data.Amount.String())
	}))
	t.Cleanup(receiver.Close)
	site := stocked(webtest.New(t))
	site.Env[outbound.WebhookVariable] = receiver.URL
	site.Serve()
	site.SignIn(access.Admin).Get("/webhooks").Follow("Add a webhook").
		Submit("Send for review", webtest.Fields{"url": receiver.URL, "topics": string(webhook.Bills)})
	approveLatest(site)

	clerk := site.SignIn(access.Clerk)
	clerk.Get("/bill-businesses/new/endorse/H01?want=600").Follow("Use these").Submit("Continue", bank).Submit("Lock and send for review", nil)
	record(clerk, approveLatest(site), webtest.Fields{"outcome": "signed"})
	for _, event := range []string{"bill_business.applied", "bill_business.done"} {
		site.Await(event, func() bool { data, _ := heard.Load(event); return data == "H01 endorse 600.00" })
	}
}
