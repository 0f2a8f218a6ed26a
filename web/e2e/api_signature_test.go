package e2e_test

import (
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"bursar/db"
	"bursar/db/admindb"
	"bursar/domain/access"
	"bursar/web/apiclient"
	"bursar/web/webtest"
)

func TestOnlyWhatTheClientSignedLatelyIsBelieved(t *testing.T) {
	till := apiStart(t)
	for _, c := range []struct {
		code   string
		change func(*http.Request)
	}{
		{"invalid_signature", func(r *http.Request) { r.Body = io.NopCloser(strings.NewReader(purchaseJSON("9.00"))) }},
		{"invalid_signature", func(r *http.Request) { r.URL.Path = "/api/v1/payouts" }},
		{"invalid_signature", func(r *http.Request) { r.URL.RawQuery = "a=1" }},
		{"invalid_signature", func(r *http.Request) { r.Header.Set("Bursar-Client", "nobody") }},
		{"invalid_headers", func(r *http.Request) { r.Header.Add("Bursar-Client", "till") }},
		{"invalid_headers", func(r *http.Request) { r.Header.Set("Bursar-Client", "\xff") }},
	} {
		request := till.request(http.MethodPost, purchases, "k", purchaseJSON("1.00"))
		c.change(request)
		till.expect(till.send(request), 401, c.code)
	}
	for offset, code := range map[time.Duration]string{-7 * time.Minute: "stale_timestamp", 3 * time.Minute: ""} {
		skewed := till
		skewed.Now = func() time.Time { return time.Now().Add(offset) }
		require.Equal(t, code, skewed.get(apiZhang).Code, offset)
	}
	require.Equal(t, "1000.00", till.account().Book)
}

func TestANonceIsUsedOnceEvenByARefusedRequest(t *testing.T) {
	till := apiStart(t)
	again := func(first *http.Request, body string) *http.Request {
		twin := till.request(first.Method, first.URL.Path, "k", body)
		twin.Header = first.Header.Clone()
		return twin
	}
	refused := till.request(http.MethodPost, purchases, "k", purchaseJSON("5000.00"))
	till.expect(till.send(refused), 422, "insufficient_funds")
	till.expect(till.send(again(refused, purchaseJSON("5000.00"))), 401, "nonce_reused")

	// The signature leaves out the idempotency key and the client's id.
	till.site.MustRun("client", "add", "twin", "--public-key", apiclient.PublicKey(till.Key), "--may", "purchases")
	signed := till.request(http.MethodPost, purchases, "k", purchaseJSON("1.00"))
	var sending sync.WaitGroup
	for i := range 20 {
		twin := again(signed, purchaseJSON("1.00"))
		twin.Header.Set("Idempotency-Key", fmt.Sprint(i))
		twin.Header.Set("Bursar-Client", []string{"till", "twin"}[i%2])
		sending.Go(func() { till.send(twin) })
	}
	sending.Wait()
	require.Equal(t, "999.00", till.account().Book)

	for _, c := range []struct {
		after time.Duration
		left  int
	}{{access.MaxSkew, 3}, {access.NonceLife + time.Minute, 0}} {
		require.NoError(t, admindb.PurgeNonces(t.Context(), till.site.DB.At(time.Now().Add(c.after))))
		require.Equal(t, c.left, webtest.Value[int](till.site, `select count(*) from api_nonces`))
	}
}

func TestASignedReadDoesNotWaitForTheOpenDay(t *testing.T) {
	till := apiStart(t)
	institution := webtest.Value[access.InstitutionID](till.site, `select institution_id from api_clients where id = 'till'`)
	require.NoError(t, till.site.DB.WriteAlone(t.Context(), access.System(institution), func(*db.Tx) error {
		till.expect(till.get(apiZhang), 200, "")
		return nil
	}))
}

func TestAServerHeedsRekeyingRevokingAndSeals(t *testing.T) {
	till := apiStart(t)
	bought := till.expect(till.post(purchases, "k", purchaseJSON("1.00")), 201, "")

	path := filepath.Join(t.TempDir(), "till.pem")
	till.site.MustRun("client", "rekey", "till", "--public-key", till.site.MustRun("client", "keygen", path))
	require.Equal(t, 2, till.site.Run("client", "keygen", path).Status, "a key is never overwritten")
	till.expect(till.get(apiZhang), 401, "invalid_signature")
	file, err := os.ReadFile(path)
	require.NoError(t, err)
	till.Key, err = apiclient.ParseKey(file)
	require.NoError(t, err)
	require.Equal(t, bought.ID, till.expect(till.post(purchases, "k", purchaseJSON("1.00")), 200, "").ID)

	till.site.MustRun("client", "revoke", "till")
	till.expect(till.get(apiZhang), 401, "client_revoked")
	till.exec(`update api_clients set revoked_at = null`)
	till.expect(till.get(apiZhang), 401, "client_broken_seal")
	require.Contains(t, till.site.MustRun("client", "list"), "broken_seal")

	require.Contains(t, till.site.Run("client", "add", "weak", "--may", "read", "--public-key", strings.Repeat("A", 43)+"=").Err, "Anyone could sign")
}

func TestAClientKeepsToItsScopeAndInstitution(t *testing.T) {
	t.Parallel()
	key := newKey()
	site := webtest.NewFrom(t, webtest.SiteFile+"api_clients:\n  - { id: reader, may: [read], public_key: "+apiclient.PublicKey(key)+" }\n")
	site.Serve()
	till := addClient(t, site, "till", "--may", "purchases")
	reader := till
	reader.ID, reader.Key = "reader", key
	bought := till.expect(till.post(purchases, "k", purchaseJSON("1.00")), 201, "")
	till.expect(till.get(apiZhang), 403, "forbidden")
	till.expect(reader.post(purchases, "k", purchaseJSON("1.00")), 403, "forbidden")
	till.expect(reader.get(bought.Header.Get("Location")), 200, "")

	till.exec(`insert into institutions (code, name) values ('T02', '示例二监狱')`)
	other := addClient(t, site, "other", "--may", "read,purchases", "--institution", "T02")
	till.expect(other.get(apiZhang), 404, "unknown_account")
	till.expect(other.get(bought.Header.Get("Location")), 404, "not_found")
	till.expect(other.post(purchases, "k", purchaseJSON("1.00")), 422, "unknown_account")
}

func TestAFloodUsesUpNeitherTheTrailNorAClientsRate(t *testing.T) {
	till := apiStart(t)
	slow := addClient(t, till.site, "slow", "--may", "read", "--rate-limit", "1")
	stranger := slow
	stranger.Key = newKey()
	for i := range 240 {
		stranger.ID = []string{"slow", fmt.Sprint("nobody", i)}[i%2]
		till.expect(stranger.get(apiZhang), 401, "invalid_signature")
	}
	// Three for each of two causes, and at most as many again if the hour turns.
	require.InDelta(t, 8, webtest.Value[int](till.site, `select count(*) from audit_records where action = 'api.refused'`), 2)

	till.expect(slow.get(apiZhang), 200, "")
	var limited apiAnswer
	till.site.Await("the limit", func() bool { limited = slow.get(apiZhang); return limited.Status != 200 })
	require.Equal(t, "1", till.expect(limited, 429, "rate_limited").Header.Get("Retry-After"))
	till.expect(till.get(apiZhang), 200, "")
	till.site.Await("the limit to pass", func() bool { return slow.get(apiZhang).Status == 200 })
}
