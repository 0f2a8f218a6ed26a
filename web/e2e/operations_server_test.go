package e2e_test

import (
	"bufio"
	"context"
	"crypto/tls"
	"crypto/x509"
	"encoding/json"
	"encoding/pem"
	"fmt"
	"io"
	"maps"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"

	"github.com/stretchr/testify/require"

	"bursar/domain/access"
	"bursar/domain/payout"
	"bursar/web"
	"bursar/web/webtest"
)

// serveLogged is Site.Serve, and returns what has been logged so far.
func serveLogged(t *testing.T, site *webtest.Site) (logged func() string) {
	file, err := os.Create(filepath.Join(t.TempDir(), "log"))
	require.NoError(t, err)
	ctx, cancel := context.WithCancel(context.Background())
	output, out := io.Pipe()
	var running sync.WaitGroup
	running.Go(func() {
		defer out.Close()
		defer file.Close()
		web.Run(ctx, []string{"serve", "--json"}, web.Console{Out: out, Err: file, Getenv: func(name string) string { return site.Env[name] }})
	})
	t.Cleanup(func() { cancel(); running.Wait() })
	var ready struct{ URL string }
	require.NoError(t, json.NewDecoder(output).Decode(&ready))
	go func() { _, _ = io.Copy(io.Discard, output) }()
	site.URL = ready.URL
	return func() string {
		text, err := os.ReadFile(file.Name())
		require.NoError(t, err)
		return string(text)
	}
}

func fetch(t *testing.T, method, url, forwardedFor string) (int, string) {
	request, err := http.NewRequestWithContext(t.Context(), method, url, nil)
	require.NoError(t, err)
	request.Header.Set("X-Forwarded-For", forwardedFor)
	answer, err := http.DefaultClient.Do(request)
	require.NoError(t, err)
	defer answer.Body.Close()
	body, err := io.ReadAll(answer.Body)
	require.NoError(t, err)
	return answer.StatusCode, string(body)
}

// holdRequest starts a sign-in, and returns once a handler is waiting for its body.
func holdRequest(t *testing.T, site *webtest.Site) (finish func() int) {
	body := "login=nobody&password=nothing"
	conn, err := net.Dial("tcp", strings.TrimPrefix(site.URL, "http://"))
	require.NoError(t, err)
	t.Cleanup(func() { _ = conn.Close() })
	fmt.Fprintf(conn, "POST /login HTTP/1.1\r\nHost: test\r\nExpect: 100-continue\r\n"+
		"Content-Type: application/x-www-form-urlencoded\r\nContent-Length: %d\r\n\r\n", len(body))
	reader := bufio.NewReader(conn)
	status := func() int {
		answer, err := http.ReadResponse(reader, nil)
		require.NoError(t, err)
		require.NoError(t, answer.Body.Close())
		return answer.StatusCode
	}
	require.Equal(t, http.StatusContinue, status())
	return func() int {
		fmt.Fprint(conn, body)
		return status()
	}
}

func TestLogsAndMetricsNameRoutesAndKeepSecrets(t *testing.T) {
	t.Parallel()
	site := webtest.New(t)
	maps.Copy(site.Env, map[string]string{
		"BURSAR_LOG_FORMAT": "json", "BURSAR_LOG_LEVEL": "debug", "BURSAR_METRICS_LISTEN": "127.0.0.1:0",
		"BURSAR_TRUSTED_PROXIES": "127.0.0.1, 10.1.0.0/16", "BURSAR_PUBLIC_URL": "http://127.0.0.1",
	})
	payOut(t, site, webtest.Zhang)
	logged, secret := serveLogged(t, site), payout.CallbackSecret(site.DB.Keys, "farm")
	clerk := site.SignIn(access.Clerk)
	id := clerk.Get("/accounts/" + webtest.Zhang + "?q=private").Header.Get("X-Request-Id")
	fetch(t, http.MethodPost, site.URL+"/callbacks/farm/farm/"+secret, "")
	fetch(t, http.MethodGet, site.URL+"/callbacks/farm/farm/"+secret, "")
	fetch(t, http.MethodGet, site.URL+"/api/v1/accounts/"+webtest.Zhang, "192.0.2.1, 203.0.113.9, 10.1.0.4")
	site.Await("the log", func() bool {
		return strings.Contains(logged(), `"client":"203.0.113.9:0"`) && strings.Contains(logged(), id)
	})
	require.Regexp(t, `"request":"`+id+`","method":"GET","route":"/accounts/:number","status":200,"ms":\d+,"actor":"\w+:clerk"`, logged())
	for line := range strings.Lines(logged()) {
		require.True(t, json.Valid([]byte(line)), line)
	}

	_, metrics := fetch(t, http.MethodGet, regexp.MustCompile(`http://[\d.:]+/metrics`).FindString(logged()), "")
	for _, line := range []string{
		"bursar_books_measured 1", `bursar_in_transit{institution="T01"} 1`,
		`bursar_request_duration_seconds_count{route="/accounts/:number",status="200"} 1`,
	} {
		require.Contains(t, metrics, line+"\n")
	}
	for _, private := range []string{secret, webtest.Zhang, webtest.Password, "private", site.Env["FARM_API_KEY"]} {
		require.NotContains(t, logged()+metrics, private)
	}
	require.Equal(t, http.StatusNotFound, clerk.Get("/metrics").Status)
}

func TestTurnsAwayRequestsPastTheLimitAndRecovers(t *testing.T) {
	t.Parallel()
	site := webtest.New(t)
	site.Env["BURSAR_MAX_REQUESTS"] = "1"
	logged := serveLogged(t, site)
	clerk := site.SignIn(access.Clerk)
	lock, err := site.DB.Pool.Begin(t.Context())
	require.NoError(t, err)
	defer func() { _ = lock.Rollback(t.Context()) }()
	_, err = lock.Exec(t.Context(), `lock table entries`)
	require.NoError(t, err)
	var held sync.WaitGroup
	held.Go(func() { clerk.Get("/accounts/" + webtest.Zhang) })
	site.Await("the place to be taken", func() bool { return site.Visitor().Get("/login").Status != http.StatusOK })
	refused := site.Visitor().Get("/login").Expect("too much in hand")
	require.Equal(t, http.StatusServiceUnavailable, refused.Status)
	require.Equal(t, "1", refused.Header.Get("Retry-After"))
	for _, path := range []string{"/healthz", "/readyz", "/api/v1/openapi.yaml"} {
		require.Equal(t, http.StatusOK, site.Visitor().Get(path).Status, path)
	}
	require.NoError(t, lock.Rollback(t.Context()))
	held.Wait()
	site.Await("room", func() bool { return site.Visitor().Get("/login").Status == http.StatusOK })

	fetch(t, http.MethodGet, site.URL+"/api/v1/none", "203.0.113.9")
	site.Await("the log", func() bool { return strings.Contains(logged(), "status=404") })
	require.NotContains(t, logged(), "203.0.113.9", "no proxy is trusted")
}

func TestFinishesTheRequestInHandWhenStopped(t *testing.T) {
	t.Parallel()
	site := webtest.New(t)
	stop := site.Serve()
	finish := holdRequest(t, site)
	var stopping sync.WaitGroup
	stopping.Go(stop)
	site.Await("the listener to close", func() bool {
		conn, err := net.Dial("tcp", strings.TrimPrefix(site.URL, "http://"))
		return err != nil || conn.Close() != nil
	})
	require.Equal(t, http.StatusUnprocessableEntity, finish(), "the database still refused the password")
	stopping.Wait()
}

func TestIsHealthyButNotReadyWithOldKeys(t *testing.T) {
	t.Parallel()
	site := webtest.Start(t)
	site.Visitor().Get("/readyz").Expect("ok")
	site.MustRun("keys", "rotate")
	require.Equal(t, http.StatusServiceUnavailable, site.Visitor().Get("/readyz").Expect("rotated").Status)
	site.Visitor().Get("/healthz").Expect("ok")
}

func TestServesTLSWithSecureCookies(t *testing.T) {
	t.Parallel()
	site, lender := webtest.New(t), httptest.NewTLSServer(nil) // for its certificate
	defer lender.Close()
	key, err := x509.MarshalPKCS8PrivateKey(lender.TLS.Certificates[0].PrivateKey)
	require.NoError(t, err)
	site.Env["BURSAR_TLS_CERT"] = site.File("cert.pem", string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: lender.Certificate().Raw})))
	site.Env["BURSAR_TLS_KEY"] = site.File("key.pem", string(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key})))
	logged := serveLogged(t, site)

	roots := x509.NewCertPool()
	roots.AddCert(lender.Certificate())
	clerk := site.Visitor()
	clerk.HTTP.Transport = &http.Transport{TLSClientConfig: &tls.Config{RootCAs: roots}, DisableKeepAlives: true}
	home := clerk.Get("/login").Submit("Sign in", webtest.Fields{"login": site.Login(access.Clerk), "password": webtest.Password})
	require.Contains(t, home.Header.Get("Set-Cookie"), "Secure")
	require.NotEmpty(t, home.Header.Get("Strict-Transport-Security"))

	require.NoError(t, os.WriteFile(site.Env["BURSAR_TLS_CERT"], []byte("half written"), 0o600))
	clerk.Get("/healthz").Expect("ok")
	require.Contains(t, logged(), "the old one stays")
}

func TestRefusesBadVariables(t *testing.T) {
	t.Parallel()
	for name, value := range map[string]string{
		"BURSAR_LOG_FORMAT": "xml", "BURSAR_LOG_LEVEL": "loud", "BURSAR_MAX_REQUESTS": "0",
	} {
		site := webtest.Blank(t)
		site.Env[name] = value
		result := site.Run("serve")
		require.Equal(t, 2, result.Status, name)
		require.Contains(t, result.Err, name)
	}
}

func TestBringsItsPrivateDatabaseBack(t *testing.T) {
	t.Parallel()
	site := webtest.Blank(t)
	site.MustRun("init", site.File("site.yaml", strings.ReplaceAll(webtest.SiteFile, "FARM_URL", newReceiver(t).URL)))
	logged := serveLogged(t, site)
	text, err := os.ReadFile(filepath.Join(site.Env["BURSAR_DATA"], "postgres", "data", "postmaster.pid"))
	require.NoError(t, err)
	pid, err := strconv.Atoi(strings.Fields(string(text))[0])
	require.NoError(t, err)
	require.NoError(t, syscall.Kill(pid, syscall.SIGKILL))

	site.Await("the restart", func() bool { return strings.Contains(logged(), "was started again") })
	site.Visitor().Get("/readyz").Expect("ok")
	site.MustRun("verify")
}
