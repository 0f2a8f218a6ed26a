package e2e_test

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"

	"bursar/domain/access"
	"bursar/domain/site"
	"bursar/web/webtest"
)

func TestAWebhookHearsHowABusinessEnds(t *testing.T) {
	t.Parallel()
	var heard sync.Map
	receiver := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		var event site.Event
		assert.NoError(t, json.NewDecoder(r.Body).Decode(&event))
		heard.Store(event.Type, event.Data.Holder+" "+event.Data.Kind+" "+event.Data.Amount.String())
	}))
	t.Cleanup(receiver.Close)
	s := stocked(webtest.New(t))
	s.Env[site.WebhookAllowVariable] = receiver.URL
	s.Serve()
	s.SignIn(access.Admin).Get("/webhooks").Follow("Add a webhook").
		Submit("Send for review", webtest.Fields{"url": receiver.URL, "topics": string(site.TopicBills)})
	approveLatest(s)

	clerk := s.SignIn(access.Clerk)
	clerk.Get("/bill-businesses/new/endorse/H01?want=600").Follow("Use these").Submit("Continue", bank).Submit("Lock and send for review", nil)
	record(clerk, approveLatest(s), webtest.Fields{"outcome": "signed"})
	for _, event := range []string{"bill_business.applied", "bill_business.done"} {
		s.Await(event, func() bool { data, _ := heard.Load(event); return data == "H01 endorse 600.00" })
	}
}
