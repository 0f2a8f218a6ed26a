package torture_test

import (
	"bytes"
	"cmp"
	"errors"
	"io"
	"mime/multipart"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"path"
	"strings"
	"sync"

	"bursar/web/apiclient"
	"bursar/web/webtest"
)

// attempt sends a request to one server. It is answered by a result, or by none if the request is refused.
type attempt func(address string) (result string, answered bool)

// insist sends a request to either server until one says yes or no.
func (w *world) insist(what string, try attempt) (result string) {
	w.patiently("an answer to "+what, func() (answered bool) {
		if address, up := w.anyServer(); up {
			result, answered = try(address)
		}
		return answered
	})
	return result
}

// send insists, now and then twice at once, and keeps some requests that were accepted to send them again later.
func (c *caller) send(what string, try attempt) (result string, accepted bool) {
	var twin string
	var racing sync.WaitGroup
	if c.IntN(20) == 0 {
		racing.Go(func() { twin = c.insist(what, try) })
	}
	result = c.insist(what, try)
	racing.Wait()
	if result != "" && twin != "" && twin != result {
		c.verdict.add(once, "%s was sent twice at once, and gave %s and %s", what, result, twin)
	}
	if result = cmp.Or(result, twin); result != "" {
		c.repeats.keep(c, func() {
			if again := c.insist(what, try); again != result {
				c.verdict.add(once, "%s gave %s, and when it was sent again %q", what, result, again)
			}
		})
	}
	return result, result != ""
}

// post calls the API as a till, and returns the id of what it made.
func post[Body any](c *caller, route string, body Body) (id string, accepted bool) {
	key := c.unique()
	what := route + " " + key
	return c.send(what, func(address string) (string, bool) {
		till := apiclient.Client{
			URL: address, ID: "till", Key: c.till, Now: c.clock.now, HTTP: &http.Client{Transport: c.transport, Timeout: webtest.Patience},
		}
		made, err := apiclient.Post[apiclient.Transaction](c.t.Context(), till, "/api/v1"+route, key, body)
		problem, answered := errors.AsType[*apiclient.Problem](err)
		switch {
		case !answered:
			return made.ID, err == nil
		case tryAgain(problem.Status), problem.Code == "stale_timestamp": // the clock jumped on the way
			return "", false
		case problem.Status != http.StatusUnprocessableEntity:
			c.verdict.add(answers, "%s: %v", what, problem)
		}
		return "", true
	})
}

func tryAgain(status int) bool {
	return status >= http.StatusInternalServerError || status == http.StatusTooManyRequests
}

// staff is a person's browser.
type staff struct {
	*world
	login   string
	client  *http.Client
	signing sync.Mutex
}

func (w *world) newStaff(login string) *staff {
	jar, _ := cookiejar.New(nil) // it fails on no options
	return &staff{world: w, login: login, client: &http.Client{
		Jar: jar, Transport: w.transport, Timeout: webtest.Patience,
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}}
}

// form is what is typed into a page. The field "file" holds a file's content.
type form map[string]string

// anotherTick parts the values of a field that has several.
const anotherTick = "\x00"

func (f form) with(more form) form {
	for name, text := range more {
		f[name] = text
	}
	return f
}

func (f form) encode() (contentType string, body []byte) {
	if _, uploads := f["file"]; !uploads {
		values := url.Values{}
		for name, text := range f {
			values[name] = strings.Split(text, anotherTick)
		}
		return "application/x-www-form-urlencoded", []byte(values.Encode())
	}
	var buffer bytes.Buffer
	parts := multipart.NewWriter(&buffer) // to memory, so nothing fails
	for name, text := range f {
		if name == "file" {
			file, _ := parts.CreateFormFile(name, "file.csv")
			_, _ = io.WriteString(file, text)
		} else {
			_ = parts.WriteField(name, text)
		}
	}
	_ = parts.Close()
	return parts.FormDataContentType(), buffer.Bytes()
}

type page struct {
	status   int
	location string
	body     string
}

// visit posts a form, or gets the page if there is none. A page without a status must be asked for again.
func (s *staff) visit(address, route string, typed form) page {
	var response *http.Response
	var err error
	if typed == nil {
		response, err = s.client.Get(address + route)
	} else {
		contentType, body := typed.encode()
		response, err = s.client.Post(address+route, contentType, bytes.NewReader(body))
	}
	if err != nil {
		return page{}
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	shown := page{response.StatusCode, response.Header.Get("Location"), string(body)}
	if err != nil || tryAgain(shown.status) {
		return page{}
	}
	if strings.HasPrefix(shown.location, "/login") || shown.status == http.StatusUnauthorized {
		if s.signing.TryLock() {
			defer s.signing.Unlock()
			s.visit(address, "/login", form{"login": s.login, "password": webtest.Password})
		}
		return page{}
	}
	return shown
}

func (s *staff) read(route string) string {
	return s.insist(route, func(address string) (string, bool) {
		shown := s.visit(address, route, nil)
		return shown.body, shown.status != 0
	})
}

// submit confirms a form, and returns the last part of the address to which that leads.
func (c *caller) submit(as *staff, route string, typed form) (id string, accepted bool) {
	typed = form{"_key": c.unique(), "_step": "confirm"}.with(typed)
	what := route + " " + typed["_key"]
	location, accepted := c.send(what, func(address string) (string, bool) {
		shown := as.visit(address, route, typed)
		switch shown.status {
		case 0, http.StatusSeeOther, http.StatusConflict, http.StatusUnprocessableEntity:
		default:
			c.verdict.add(answers, "%s: status %d", what, shown.status)
		}
		return shown.location, shown.status != 0
	})
	location, _, _ = strings.Cut(location, "?")
	return path.Base(location), accepted
}
