package webtest

import (
	"io"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"strings"
	"time"

	"github.com/stretchr/testify/require"
	"golang.org/x/net/html"

	"bursar/domain/access"
)

// Client uses the pages over plain HTTP, as a browser without scripts would. It is much quicker than Browser.
type Client struct {
	HTTP *http.Client
	site *Site
}

// Visitor returns a client that has not signed in.
func (s *Site) Visitor() *Client {
	jar, _ := cookiejar.New(nil) // it fails on no options
	transport := new(http.Transport)
	s.t.Cleanup(transport.CloseIdleConnections)
	return &Client{site: s, HTTP: &http.Client{Jar: jar, Transport: transport, Timeout: Patience}}
}

// SignIn returns a client that has signed in with the role's login.
func (s *Site) SignIn(role access.Role) *Client {
	s.t.Helper()
	return s.SignInAs(s.Login(role), Password)
}

// SignInAs returns a client that has signed in.
func (s *Site) SignInAs(login, password string) *Client {
	s.t.Helper()
	client := s.Visitor()
	page := client.Get("/login").Submit("Sign in", Fields{"login": login, "password": password})
	require.NotEqual(s.t, "/login", page.URL.Path, page.Text())
	return client
}

// Get fetches a path in English, and follows redirects.
func (c *Client) Get(path string) *Page {
	c.site.t.Helper()
	return c.send(http.MethodGet, c.site.URL+path, "", nil)
}

// Post sends exactly these fields. Page.Submit also sends what a form holds.
func (c *Client) Post(path string, fields url.Values) *Page {
	c.site.t.Helper()
	return c.send(http.MethodPost, c.site.URL+path, formType, strings.NewReader(fields.Encode()))
}

func (c *Client) send(method, address, contentType string, body io.Reader) *Page {
	t := c.site.t
	t.Helper()
	request, err := http.NewRequestWithContext(t.Context(), method, address, body)
	require.NoError(t, err)
	request.Header.Set("Accept-Language", "en")
	if contentType != "" {
		request.Header.Set("Content-Type", contentType)
	}
	response, err := c.HTTP.Do(request)
	require.NoError(t, err)
	defer response.Body.Close()
	content, err := io.ReadAll(response.Body)
	require.NoError(t, err)
	page := &Page{Status: response.StatusCode, URL: response.Request.URL, Header: response.Header, Body: string(content), Received: time.Now(), client: c}
	page.root, err = html.Parse(strings.NewReader(page.Body))
	require.NoError(t, err)
	return page
}
