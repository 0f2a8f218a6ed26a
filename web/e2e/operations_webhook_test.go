package e2e_test

import (
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"regexp"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bursar/domain/access"
	"bursar/domain/monitor"
	"bursar/domain/site"
	"bursar/jobs"
	"bursar/web/webtest"
)

type webhookMessage struct {
	path   string
	header http.Header
	body   []byte
}

// receiver keeps what it is sent, and answers with its status.
type receiver struct {
	*httptest.Server
	status atomic.Int32
	mu     sync.Mutex
	got    []webhookMessage
}

func newReceiver(t *testing.T) *receiver {
	r := new(receiver)
	r.status.Store(http.StatusNoContent)
	r.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		body, _ := io.ReadAll(request.Body)
		r.mu.Lock()
		defer r.mu.Unlock()
		r.got = append(r.got, webhookMessage{request.URL.Path, request.Header, body})
		w.Header().Set("Location", "/elsewhere")
		w.WriteHeader(int(r.status.Load()))
	}))
	t.Cleanup(r.Close)
	return r
}

func (r *receiver) messages() []webhookMessage {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.Clone(r.got)
}

// subscribed returns a site that is being served, with a reviewed webhook to the origin.
func subscribed(t *testing.T, origin string, topic site.Topic) (s *webtest.Site, admin *webtest.Client, stop func()) {
	s = webtest.New(t)
	s.Env[site.WebhookAllowVariable] = origin
	stop, admin = s.Serve(), s.SignIn(access.Admin)
	deposit(t, s, webtest.Li, "before the webhook")
	admin.Get("/webhooks").Follow("Add a webhook").
		Submit("Send for review", webtest.Fields{"url": strings.Replace(origin, "http:", "https:", 1), "topics": string(topic)}).
		Expect("not on this server’s allow-list").
		Submit("Send for review", webtest.Fields{"url": origin + "/hook", "topics": string(topic)})
	admin.Get("/webhooks").Expect("There is no webhook")
	s.SignIn(access.Supervisor).Get("/reviews").Follow("Send webhooks to "+origin+"/hook").Submit("Approve", nil)
	return s, admin, stop
}

// deliverWebhooks sends as several servers would, all at once, that much later.
func deliverWebhooks(t *testing.T, s *webtest.Site, allow string, later time.Duration) {
	allowed, err := site.ParseAllowList(site.WebhookAllowVariable, allow)
	require.NoError(t, err)
	sender := jobs.NewWebhookSender(s.DB.At(time.Now().Add(later)), allowed)
	var servers sync.WaitGroup
	for range 3 {
		servers.Go(func() {
			_, err := sender.Round(t.Context())
			assert.NoError(t, err)
		})
	}
	servers.Wait()
}

func TestADepositIsSignedRetriedLoggedAndNotRedirected(t *testing.T) {
	t.Parallel()
	to := newReceiver(t)
	to.status.Store(http.StatusTemporaryRedirect)
	site, admin, _ := subscribed(t, to.URL, site.TopicDeposits)
	payOut(t, site, webtest.Wang)
	deposit(t, site, webtest.Zhang, "示例汇款人")
	logged := func(text string) {
		site.Await(text, func() bool { return strings.Contains(admin.Get("/webhooks").Text(), text) })
	}
	logged("The receiver answered 307.")
	to.status.Store(http.StatusNoContent)
	admin.Get("/webhooks").Submit("Send the undelivered again", nil)
	logged("The receiver answered 204.")
	site.Browser(access.Admin).Go("/webhooks").Accessible().Screenshot("webhooks")

	secret := regexp.MustCompile(`whsec_\S+`).FindString(admin.Get("/webhooks").Follow("Show the signing secret").Text())
	verifier, err := standardwebhooks.NewWebhook(secret)
	require.NoError(t, err)
	got := to.messages()
	for _, m := range got {
		require.NoError(t, verifier.Verify(m.body, m.header))
		require.Equal(t, "/hook", m.path)
		require.Equal(t, got[0].header.Get("Webhook-Id"), m.header.Get("Webhook-Id"))
	}
	var event struct {
		Type string
		Data map[string]string
	}
	require.NoError(t, json.Unmarshal(got[0].body, &event))
	require.Equal(t, "cash.success", event.Type)
	require.Subset(t, event.Data, map[string]string{"institution": "T01", "kind": "cash", "account": webtest.Zhang, "amount": "50.17"})
	require.NotContains(t, string(got[0].body), "示例汇款人")

	admin.Get("/webhooks").Follow("Remove the webhook").Submit("Send for review", nil)
	site.SignIn(access.Supervisor).Get("/reviews").Follow("Stop webhooks to "+to.URL+"/hook").Submit("Approve", nil)
	deposit(t, site, webtest.Zhang, "after the webhook")
	deliverWebhooks(t, site, to.URL, 0)
	require.Len(t, to.messages(), len(got))
}

func TestSeveralServersSendAnAlertOnce(t *testing.T) {
	t.Parallel()
	to := newReceiver(t)
	site, _, stop := subscribed(t, to.URL, site.TopicAlerts)
	stop()
	payOut(t, site, webtest.Zhang)
	for _, later := range []time.Duration{2 * monitor.Day, 3 * monitor.Day} {
		watchAlerts(t, site.DB.At(time.Now().Add(later)))
		deliverWebhooks(t, site, to.URL, later)
	}
	require.Len(t, slices.DeleteFunc(to.messages(), func(m webhookMessage) bool { return !strings.Contains(string(m.body), `"long_in_transit"`) }), 1)
}

func TestNothingGoesWhereItMayNot(t *testing.T) {
	t.Parallel()
	to := newReceiver(t)
	named := strings.Replace(to.URL, "127.0.0.1", "localhost", 1)
	site, _, stop := subscribed(t, named, site.TopicDeposits)
	stop()
	deposit(t, site, webtest.Zhang, "示例汇款人")
	var later time.Duration
	try := func(allow, change string) string {
		_, err := site.DB.Pool.Exec(t.Context(), change)
		require.NoError(t, err)
		later += time.Hour
		deliverWebhooks(t, site, allow, later)
		return webtest.Value[string](site, `select result::text from webhook_deliveries`)
	}
	both := named + ", 127.0.0.1/32"
	require.Contains(t, try("127.0.0.1/32", `select`), "allow-list", "taken off the list")
	require.Contains(t, try(named, `select`), "allow-list", "a name for an address that is not public")
	require.Contains(t, try(both, `update webhook_deliveries set body = body || ' '`), "changed outside")
	try(both, `update webhook_deliveries set body = trim(body); update webhook_endpoints set url = url || '2'`)
	require.Empty(t, to.messages())
	require.Contains(t, try(both, `update webhook_endpoints set url = rtrim(url, '2')`), "204")
}
