package webtest_test

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"

	"bursar/web/webtest"
)

const frame = `<!doctype html><html lang="en"><title>Sample</title><link rel="icon" href="data:,"><main><h1>Sample</h1>%s</main>`

const form = `<form method="post" action="/sent" enctype="multipart/form-data"><input type="hidden" name="key" value="k1">
<p><label for="a">Amount (CNY)</label><input id="a" name="amount">
<p><label for="b">Bucket</label><select id="b" name="bucket"><option value="p">Personal<option value="l">Labour</select>
<p><label for="f">File</label><input id="f" name="file" type="file">
<p><label><input type="checkbox" name="sure" value="yes">I am sure</label>
<p><button>Send</button></form>`

// samplePages serves pages of the test's own, to show that the harness sees what it claims to.
func samplePages(t testing.TB) *webtest.Site {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Security-Policy", "default-src 'self'; img-src data:")
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		switch r.URL.Path {
		case "/sent":
			var content []byte
			if file, _, err := r.FormFile("file"); err == nil {
				content, _ = io.ReadAll(file)
			}
			w.WriteHeader(http.StatusUnprocessableEntity)
			fmt.Fprintf(w, frame, fmt.Sprintln(r.FormValue("key"), r.FormValue("amount"), r.FormValue("bucket"), r.FormValue("sure"), string(content)))
		case "/faulty":
			fmt.Fprintf(w, frame, `<input name="unlabelled"><script>1</script>`)
		default:
			fmt.Fprintf(w, frame, form)
		}
	}))
	t.Cleanup(server.Close)
	site := webtest.Blank(t)
	site.URL = server.URL
	return site
}

func TestBrowserAndClientSendTheSameForm(t *testing.T) {
	t.Parallel()
	site := samplePages(t)
	file := site.File("list.csv", "张三")
	const sent = "k1 8.50 l yes 张三"

	browser := site.OpenBrowser().Go("/").Accessible()
	require.False(t, browser.Offers("Approve"))
	browser.Fill("Amount", "8.50").Fill("Bucket", "Labour").Upload("File", file).Click("I am sure").Click("Send")
	require.Contains(t, browser.Text(), sent)

	site.Visitor().Get("/").Submit("Send", webtest.Fields{"amount": "8.50", "bucket": "l", "sure": "yes", "file": file}).Expect(sent)
}

// complaints keeps the failures that a test would have had.
type complaints struct {
	testing.TB
	mu   sync.Mutex
	text strings.Builder
}

func (c *complaints) Errorf(format string, args ...any) {
	c.mu.Lock()
	defer c.mu.Unlock()
	fmt.Fprintf(&c.text, format, args...)
}

func (c *complaints) include(text string) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	return strings.Contains(c.text.String(), text)
}

func TestBrowserComplainsOfAFaultyPage(t *testing.T) {
	t.Parallel()
	heard := &complaints{TB: t}
	site := samplePages(heard)
	site.OpenBrowser().Go("/faulty").Accessible()
	require.True(t, heard.include("not accessible: label"))
	site.Await("a complaint of the inline script", func() bool { return heard.include("Content Security Policy") })
}
