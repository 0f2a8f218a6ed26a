package main

import (
	"bytes"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"os/exec"
	"strconv"
	"strings"
	"syscall"
	"time"

	"bursar/views/ui"
)

// server is a real "bursar serve" on loopback.
type running struct {
	URL     string `json:"url"`
	process *exec.Cmd
	log     bytes.Buffer
}

func (s *installed) serve(ctx context.Context) (*running, error) {
	started := &running{process: s.command(ctx, "serve", "--json")}
	started.process.Env = append(started.process.Env, "BURSAR_LISTEN=127.0.0.1:0")
	started.process.Stderr = &started.log
	report, err := started.process.StdoutPipe()
	if err != nil {
		return nil, err
	}
	if err := started.process.Start(); err != nil {
		return nil, err
	}
	if err := json.NewDecoder(report).Decode(started); err != nil || started.URL == "" {
		return nil, errors.Join(errors.New("the server did not start"), err, started.stop())
	}
	return started, nil
}

// stop ends the server, and fails if it logged an error.
func (s *running) stop() error {
	_ = s.process.Process.Signal(syscall.SIGTERM)
	err := s.process.Wait()
	for line := range strings.Lines(s.log.String()) {
		if strings.Contains(line, "level=ERROR") {
			return errors.Join(err, fmt.Errorf("the server logged: %s", line))
		}
	}
	return err
}

// megabytes returns the server's resident memory.
func (s *running) megabytes(ctx context.Context) (int, error) {
	printed, err := output(exec.CommandContext(ctx, "ps", "-o", "rss=", "-p", strconv.Itoa(s.process.Process.Pid)))
	if err != nil {
		return 0, err
	}
	kibibytes, err := strconv.Atoi(strings.TrimSpace(printed))
	return kibibytes * 1024 / 1e6, err
}

const patience = time.Minute

// newClient has connections of its own, as another machine would, and follows no redirect.
func newClient(cookies http.CookieJar) *http.Client {
	return &http.Client{
		Jar: cookies, Transport: new(http.Transport), Timeout: patience,
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}
}

// answerError is an answer with another status than the one that means success.
type answerError struct {
	request    string
	status     int
	retryAfter string
}

func (e *answerError) Error() string { return fmt.Sprintf("%s: status %d", e.request, e.status) }

// send reads the whole answer, which must have the status.
func send(client *http.Client, request *http.Request, status int) error {
	response, err := client.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if _, err := io.Copy(io.Discard, response.Body); err != nil {
		return err
	}
	if response.StatusCode != status {
		return &answerError{request.Method + " " + request.URL.Path, response.StatusCode, response.Header.Get("Retry-After")}
	}
	return nil
}

// user is a signed-in browser.
type user struct {
	url    string
	client *http.Client
}

func (s *running) signIn(ctx context.Context, login string) (user, error) {
	cookies, _ := cookiejar.New(nil) // it fails on no options
	u := user{url: s.URL, client: newClient(cookies)}
	return u, u.post(ctx, "/login", url.Values{"login": {login}, "password": {password}})
}

func (u user) get(ctx context.Context, path string) error {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, u.url+path, http.NoBody)
	if err != nil {
		return err
	}
	return send(u.client, request, http.StatusOK)
}

func (u user) post(ctx context.Context, path string, form url.Values) error {
	form.Set(ui.KeyName, rand.Text())
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, u.url+path, strings.NewReader(form.Encode()))
	if err != nil {
		return err
	}
	request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	return send(u.client, request, http.StatusSeeOther)
}
