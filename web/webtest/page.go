package webtest

import (
	"bytes"
	"cmp"
	"iter"
	"mime/multipart"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/stretchr/testify/require"
	"golang.org/x/net/html"
)

const formType = "application/x-www-form-urlencoded"

// Page is a Client's answer, after any redirects.
type Page struct {
	Status int
	URL    *url.URL
	Header http.Header
	Body   string
	// Received is when the last byte came.
	Received time.Time

	client *Client
	root   *html.Node
}

// Fields are what is typed into a form, by field name. The value of a file field is the file's path.
type Fields map[string]string

// Text is the page's words, with one space between them.
func (p *Page) Text() string { return textOf(p.root) }

// Expect requires the page to say each of the texts.
func (p *Page) Expect(texts ...string) *Page {
	p.client.site.t.Helper()
	for _, text := range texts {
		require.Contains(p.client.site.t, p.Text(), text, "%d %s", p.Status, p.URL)
	}
	return p
}

// In fetches the same address in another language, and leaves the client's own as it is.
func (p *Page) In(language string) *Page {
	p.client.site.t.Helper()
	cookies := p.client.HTTP.Jar.Cookies(p.URL)
	defer func() {
		for _, cookie := range cookies {
			cookie.Path = "/"
		}
		p.client.HTTP.Jar.SetCookies(p.URL, cookies)
	}()
	return p.client.Get("/language?" + url.Values{"to": {language}, "next": {p.URL.RequestURI()}}.Encode())
}

// Follow follows the link with that text.
func (p *Page) Follow(link string) *Page {
	p.client.site.t.Helper()
	return p.client.send(http.MethodGet, p.resolve(attribute(p.find("a", link), "href")).String(), "", nil)
}

// Submit presses the button with that text, and sends its form with the fields filled in. Submitting from the same
// Page again sends the same hidden fields, as a second click or a tab left open does.
func (p *Page) Submit(button string, fields Fields) *Page {
	t := p.client.site.t
	t.Helper()
	pressed := p.find("button", button)
	form := p.formOf(pressed)
	values, fileFields := formValues(form)
	if name := attribute(pressed, "name"); name != "" {
		values.Add(name, attribute(pressed, "value"))
	}
	for name, value := range fields {
		require.Contains(t, values, name, "the form has no such field")
		values.Set(name, value)
	}

	action := p.resolve(cmp.Or(attribute(pressed, "formaction"), attribute(form, "action")))
	switch {
	case !strings.EqualFold(attribute(form, "method"), http.MethodPost):
		action.RawQuery = values.Encode()
		return p.client.send(http.MethodGet, action.String(), "", nil)
	case attribute(form, "enctype") != "multipart/form-data":
		return p.client.send(http.MethodPost, action.String(), formType, strings.NewReader(values.Encode()))
	}
	var body bytes.Buffer
	parts := multipart.NewWriter(&body)
	for name, given := range values {
		for _, value := range given {
			if !slices.Contains(fileFields, name) {
				require.NoError(t, parts.WriteField(name, value))
				continue
			}
			content, err := os.ReadFile(value)
			require.NoError(t, err)
			part, err := parts.CreateFormFile(name, filepath.Base(value))
			require.NoError(t, err)
			_, _ = part.Write(content) // to memory
		}
	}
	require.NoError(t, parts.Close())
	return p.client.send(http.MethodPost, action.String(), parts.FormDataContentType(), &body)
}

// Tick ticks the boxes that have these values, for the next Submit.
func (p *Page) Tick(values ...string) *Page {
	p.client.site.t.Helper()
	boxes := slices.Collect(elements(p.root, "input"))
	for _, value := range values {
		at := slices.IndexFunc(boxes, func(box *html.Node) bool {
			return attribute(box, "type") == "checkbox" && attribute(box, "value") == value
		})
		require.GreaterOrEqual(p.client.site.t, at, 0, "the page has no box for %s", value)
		boxes[at].Attr = append(boxes[at].Attr, html.Attribute{Key: "checked"})
	}
	return p
}

func (p *Page) resolve(reference string) *url.URL {
	p.client.site.t.Helper()
	address, err := p.URL.Parse(reference)
	require.NoError(p.client.site.t, err)
	return address
}

// find prefers the page's main part to its navigation.
func (p *Page) find(tag, text string) *html.Node {
	p.client.site.t.Helper()
	for _, scope := range append(slices.Collect(elements(p.root, "main")), p.root) {
		for node := range elements(scope, tag) {
			if textOf(node) == text || attribute(node, "aria-label") == text {
				return node
			}
		}
	}
	p.client.site.t.Fatalf("%d %s has no <%s> %q. It says: %s", p.Status, p.URL, tag, text, p.Text())
	return nil
}

func (p *Page) formOf(button *html.Node) *html.Node {
	p.client.site.t.Helper()
	named := attribute(button, "form")
	for form := range elements(p.root, "form") {
		if (named != "" && attribute(form, "id") == named) || (named == "" && slices.Contains(slices.Collect(button.Ancestors()), form)) {
			return form
		}
	}
	p.client.site.t.Fatalf("the button %q is in no form", textOf(button))
	return nil
}

// formValues returns what a form would send untouched. A field that would send nothing is there with no value.
func formValues(form *html.Node) (values url.Values, fileFields []string) {
	values = url.Values{}
	for field := range elements(form, "input", "textarea", "select") {
		name, kind := attribute(field, "name"), attribute(field, "type")
		if name == "" || has(field, "disabled") {
			continue
		}
		sent := values[name]
		switch {
		case kind == "file":
			fileFields = append(fileFields, name)
		case kind == "checkbox" || kind == "radio":
			if has(field, "checked") {
				sent = append(sent, cmp.Or(attribute(field, "value"), "on"))
			}
		case field.Data == "select":
			options := slices.Collect(elements(field, "option"))
			if len(options) > 0 {
				chosen := slices.IndexFunc(options, func(option *html.Node) bool { return has(option, "selected") })
				sent = append(sent, attribute(options[max(chosen, 0)], "value"))
			}
		case field.Data == "textarea" && field.FirstChild != nil:
			sent = append(sent, field.FirstChild.Data)
		default:
			sent = append(sent, attribute(field, "value"))
		}
		values[name] = sent
	}
	return values, fileFields
}

func elements(scope *html.Node, tags ...string) iter.Seq[*html.Node] {
	return func(yield func(*html.Node) bool) {
		for node := range scope.Descendants() {
			if node.Type == html.ElementNode && slices.Contains(tags, node.Data) && !yield(node) {
				return
			}
		}
	}
}

func has(node *html.Node, name string) bool {
	return slices.ContainsFunc(node.Attr, func(a html.Attribute) bool { return a.Key == name })
}

func attribute(node *html.Node, name string) string {
	for _, a := range node.Attr {
		if a.Key == name {
			return a.Val
		}
	}
	return ""
}

func textOf(scope *html.Node) string {
	var words []string
	for node := range scope.Descendants() {
		if node.Type == html.TextNode && node.Parent.Data != "script" && node.Parent.Data != "style" {
			words = append(words, strings.Fields(node.Data)...)
		}
	}
	return strings.Join(words, " ")
}
