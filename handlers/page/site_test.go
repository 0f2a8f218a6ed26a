package page_test

import (
	"html"
	"io"
	"log/slog"
	"net/http"
	"net/http/cookiejar"
	"net/http/httptest"
	"net/url"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"bursar/db"
	"bursar/db/admindb"
	"bursar/db/dbtest"
	"bursar/domain/access"
	"bursar/handlers/page"
	"bursar/handlers/sitepages"
)

const secret = "correct horse"

// site is a router with the routes of one test, and a clerk who is signed in.
type site struct {
	t      *testing.T
	db     *db.DB
	url    string
	client *http.Client
}

type answer struct {
	status int
	header http.Header
	body   string
}

func setup(t *testing.T, register func(*page.Router)) *site {
	t.Helper()
	t.Parallel()
	books := dbtest.NewBooks(t)
	require.NoError(t, books.DB.Write(t.Context(), books.Clerk, func(tx *db.Tx) error {
		_, err := admindb.AddStaff(t.Context(), tx, "clerk", access.Clerk, secret)
		return err
	}))
	router := page.NewRouter(page.Config{DB: books.DB, Log: slog.New(slog.DiscardHandler)})
	sitepages.RegisterLogin(router)
	register(router)
	server := httptest.NewServer(router)
	t.Cleanup(server.Close)
	jar, err := cookiejar.New(nil)
	require.NoError(t, err)
	s := &site{t: t, db: books.DB, url: server.URL, client: &http.Client{
		Jar: jar, CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}}
	require.Equal(t, "/", s.signIn("/login").header.Get("Location"))
	return s
}

func (s *site) signIn(path string) answer { return s.post(path, "login", "clerk", "password", secret) }

// get and send take headers as names and values in turn.
func (s *site) get(path string, headers ...string) answer {
	return s.send(http.MethodGet, path, "", headers...)
}

func (s *site) post(path string, fields ...string) answer {
	values := url.Values{}
	for i := 0; i < len(fields); i += 2 {
		values.Add(fields[i], fields[i+1])
	}
	return s.send(http.MethodPost, path, values.Encode(), "Content-Type", "application/x-www-form-urlencoded")
}

func (s *site) send(method, path, body string, headers ...string) answer {
	s.t.Helper()
	request, err := http.NewRequestWithContext(s.t.Context(), method, s.url+path, strings.NewReader(body))
	require.NoError(s.t, err)
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	response, err := s.client.Do(request)
	require.NoError(s.t, err)
	defer response.Body.Close()
	read, err := io.ReadAll(response.Body)
	require.NoError(s.t, err)
	return answer{response.StatusCode, response.Header, string(read)}
}

func (s *site) exec(sql string) {
	s.t.Helper()
	_, err := s.db.Pool.Exec(s.t.Context(), sql)
	require.NoError(s.t, err)
}

func (s *site) audited(action string) (count int) {
	s.t.Helper()
	require.NoError(s.t, s.db.Pool.QueryRow(s.t.Context(), `select count(*) from audit_records where action = $1`, action).Scan(&count))
	return count
}

// link returns where the link with these words leads, or "".
func (a answer) link(words string) string {
	if match := regexp.MustCompile(`href="([^"]*)"[^>]*>` + words + `<`).FindStringSubmatch(a.body); match != nil {
		return html.UnescapeString(match[1])
	}
	return ""
}
