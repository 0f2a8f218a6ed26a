package e2e_test

import (
	"crypto/ed25519"
	"encoding/json"
	"io"
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bursar/web/apiclient"
	"bursar/web/webtest"
)

const (
	purchases = "/api/v1/purchases"
	apiZhang  = "/api/v1/accounts/" + webtest.Zhang
)

func newKey() ed25519.PrivateKey {
	_, key, _ := ed25519.GenerateKey(nil) // the system's randomness does not fail
	return key
}

// program is a client of a site that is being served.
type program struct {
	apiclient.Client
	t    *testing.T
	site *webtest.Site
}

func apiStart(t *testing.T) program {
	t.Parallel()
	return addClient(t, webtest.Start(t), "till", "--may", "read,purchases,payouts")
}

func addClient(t *testing.T, site *webtest.Site, id string, flags ...string) program {
	key := newKey()
	site.MustRun(append([]string{"client", "add", id, "--public-key", apiclient.PublicKey(key)}, flags...)...)
	return program{Client: apiclient.Client{URL: site.URL, ID: id, Key: key, HTTP: site.Visitor().HTTP}, t: t, site: site}
}

type apiAnswer struct {
	Status          int `json:"-"`
	Code, Field, ID string
	Header          http.Header `json:"-"`
	Body            string      `json:"-"`
}

func (p program) request(method, path, key, body string) *http.Request {
	request, err := p.NewRequest(p.t.Context(), method, path, key, []byte(body))
	assert.NoError(p.t, err)
	return request
}

// send may run on any goroutine. It holds every error to the form of a problem.
func (p program) send(request *http.Request) (got apiAnswer) {
	response, err := p.HTTP.Do(request)
	if !assert.NoError(p.t, err) {
		return got
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	assert.NoError(p.t, err)
	got = apiAnswer{Status: response.StatusCode, Header: response.Header, Body: string(body)}
	assert.Empty(p.t, response.Cookies())
	assert.NoError(p.t, json.Unmarshal(body, &got), got.Body)
	if got.Status >= http.StatusBadRequest {
		assert.Equal(p.t, "application/problem+json", response.Header.Get("Content-Type"))
	}
	return got
}

func (p program) get(path string) apiAnswer { return p.send(p.request(http.MethodGet, path, "", "")) }

func (p program) post(path, key, body string) apiAnswer {
	return p.send(p.request(http.MethodPost, path, key, body))
}

func (p program) expect(got apiAnswer, status int, code string) apiAnswer {
	p.t.Helper()
	require.Equal(p.t, status, got.Status, got.Body)
	require.Equal(p.t, code, got.Code, got.Body)
	return got
}

func (p program) account() apiclient.Account {
	account, err := p.Account(p.t.Context(), webtest.Zhang)
	require.NoError(p.t, err)
	return account
}

func (p program) exec(sql string) { execSQL(p.t, p.site, sql) }

func purchaseJSON(amount string) string {
	return `{"account":"` + webtest.Zhang + `","amount":"` + amount + `"}`
}
