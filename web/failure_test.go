package web_test

import (
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bursar/domain/access"
	"bursar/handlers/front"
	"bursar/web/webtest"
)

func TestAFormThatFailsSaysSoAndKeepsWhatWasTyped(t *testing.T) {
	t.Parallel()
	site := webtest.Start(t)
	server, err := url.Parse(site.URL)
	require.NoError(t, err)
	through := httputil.NewSingleHostReverseProxy(server)
	var answer atomic.Pointer[http.HandlerFunc]
	answerWith := func(handler http.HandlerFunc) { answer.Store(&handler) }
	answerWith(through.ServeHTTP)
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { (*answer.Load())(w, r) }))
	t.Cleanup(proxy.Close)
	site.URL = proxy.URL

	clerk := site.Browser(access.Clerk).Go("/purchases/new").Fill("Prisoner number", webtest.Zhang).Fill("Amount", "12.30").Fill("Memo", "肥皂")
	clerk.ExpectFailures.Store(true)
	fails := func(said string) {
		t.Helper()
		clerk.Click("Continue").Expect(said)
		assert.Equal(t, "12.30肥皂", webtest.Evaluate[string](clerk, `["amount", "memo"].map((name) => document.getElementById("field-" + name).value).join("")`))
	}
	exec := func(sql string) {
		_, err := site.DB.Pool.Exec(t.Context(), sql)
		require.NoError(t, err)
	}

	answerWith(func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) })
	fails("Bursar did not answer")
	answerWith(front.SayOverloaded)
	fails("try again in a moment")
	clerk.Accessible().Screenshot("failure-busy")
	answerWith(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/html")
		w.WriteHeader(http.StatusBadGateway)
	})
	fails("Bursar did not answer")
	answerWith(through.ServeHTTP)
	exec(`alter table entries add constraint broken check (false) not valid`)
	fails("Your administrator can find the cause")
	exec(`alter table entries drop constraint broken`)
	exec(`update sessions set expiry = now() - interval '1 minute'`)
	fails("Your sign-in has expired.")
	clerk.Screenshot("failure-expired")

	// As signing in from another tab does.
	webtest.Evaluate[bool](clerk, `fetch("/login", {method: "POST", body: new URLSearchParams({login: "clerk", password: "`+webtest.Password+`"})}).then((r) => r.ok)`)
	clerk.Click("Continue").Expect("Available afterwards 987.70")

	answerWith(func(_ http.ResponseWriter, r *http.Request) {
		through.ServeHTTP(httptest.NewRecorder(), r)
		panic(http.ErrAbortHandler)
	})
	clerk.Click("Record the purchase").Expect("may or may not have been saved").Screenshot("failure-unanswered")
	answerWith(through.ServeHTTP)
	clerk.Click("Record the purchase").Expect("Purchase of 12.30 recorded.")
	assert.Equal(t, "58770 40000 0", balancesOf(site, webtest.Zhang), "the lost answer's purchase is not made again")
}
