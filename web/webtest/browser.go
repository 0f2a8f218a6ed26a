package webtest

import (
	"context"
	_ "embed"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"

	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/require"

	"bursar/domain/access"
)

//go:embed testdata/axe-core/axe.min.js
var axeScript string

// Browser is one person at a real Chromium. Each step waits for what it needs, and then for the page to settle.
type Browser struct {
	site    *Site
	ctx     context.Context
	loading atomic.Bool
	// ExpectFailures lets requests fail without failing the test.
	ExpectFailures atomic.Bool
}

// Browser returns a browser that has signed in with the role's login.
func (s *Site) Browser(role access.Role) *Browser {
	s.t.Helper()
	return s.OpenBrowser().SignIn(s.Login(role), Password)
}

// SignIn signs in through the page.
func (b *Browser) SignIn(login, password string) *Browser {
	b.site.t.Helper()
	b.Go("/login")
	b.await("the login field", call(`webtest.fill(document.querySelector("[name=login]"), %s)`, login))
	b.await("the password field", call(`webtest.fill(document.querySelector("[name=password]"), %s)`, password))
	b.Press("\r")
	b.await("the page after signing in", `location.pathname !== "/login"`)
	return b.settle()
}

// Go opens a path.
func (b *Browser) Go(path string) *Browser {
	b.site.t.Helper()
	return b.Do(chromedp.Navigate(b.site.URL + path))
}

// Show puts a Client's page in place of the open one. That is much quicker than loading it, but none of its
// scripts run.
func (b *Browser) Show(shown *Page) *Browser {
	b.site.t.Helper()
	Evaluate[chromedp.Void](b, call(`webtest.show(%s, %s)`, shown.Body, shown.URL.RequestURI()))
	return b
}

// Path is the path and query of the open page.
func (b *Browser) Path() string {
	b.site.t.Helper()
	return Evaluate[string](b, `location.pathname + location.search`)
}

// Click clicks the link, button, summary or label (so a checkbox too) that says text.
func (b *Browser) Click(text string) *Browser {
	b.site.t.Helper()
	var point []float64
	found := eventually(func() bool {
		point, _ = run(b, chromedp.Evaluate[[]float64](call(`webtest.centre(webtest.clickable(%s))`, text)))
		return point != nil
	})
	b.require(found, fmt.Sprintf("something to click that says %q", text))
	return b.Do(chromedp.MouseClickXY(point[0], point[1]))
}

// Fill replaces the text of the field with that label, or picks the option that says value.
func (b *Browser) Fill(label, value string) *Browser {
	b.site.t.Helper()
	b.await(fmt.Sprintf("a field %q that takes %q", label, value), call(`webtest.fill(webtest.field(%s), %s)`, label, value))
	return b.settle()
}

// Upload chooses a file for the field with that label.
func (b *Browser) Upload(label, path string) *Browser {
	b.site.t.Helper()
	field := call(`webtest.field(%s)`, label)
	b.await(fmt.Sprintf("a field %q", label), field)
	path, err := filepath.Abs(path)
	require.NoError(b.site.t, err)
	return b.Do(chromedp.SetUploadFiles(chromedp.JSPath(field), []string{path}))
}

// Press types keys wherever the focus is: "\r" is Enter, "\t" is Tab.
func (b *Browser) Press(keys string) *Browser {
	b.site.t.Helper()
	return b.Do(chromedp.KeyEvent(keys))
}

// TabTo presses Tab until the focus is on the link, button or field that says text.
func (b *Browser) TabTo(text string) *Browser {
	b.site.t.Helper()
	const mostTabs = 40
	for range mostTabs {
		if b.holds(call(`webtest.focused().startsWith(%s)`, text)) {
			return b
		}
		_, err := run(b, chromedp.KeyEvent("\t"))
		require.NoError(b.site.t, err)
	}
	b.require(false, fmt.Sprintf("the focus to reach %q", text))
	return b
}

// Text is the words that the page shows, with one space between them.
func (b *Browser) Text() string {
	b.site.t.Helper()
	return Evaluate[string](b, `webtest.text()`)
}

// Expect waits until the page shows each of the texts.
func (b *Browser) Expect(texts ...string) *Browser {
	b.site.t.Helper()
	for _, text := range texts {
		b.await(fmt.Sprintf("the text %q", text), call(`webtest.text().includes(%s)`, text))
	}
	return b
}

// ReloadUntil is Expect for the work of a job, on a page that does not refresh itself.
func (b *Browser) ReloadUntil(text string) *Browser {
	b.site.t.Helper()
	b.require(eventually(func() bool { return strings.Contains(b.Go(b.Path()).Text(), text) }), fmt.Sprintf("the text %q", text))
	return b
}

// Offers reports whether the page has a link or an enabled button that says text.
func (b *Browser) Offers(text string) bool {
	b.site.t.Helper()
	return Evaluate[bool](b, call(`Boolean(webtest.clickable(%s))`, text))
}

// Resize sets the size of the page, which starts at 1366×768.
func (b *Browser) Resize(width, height int64) *Browser {
	b.site.t.Helper()
	_, err := run(b, chromedp.EmulateViewport(width, height))
	require.NoError(b.site.t, err)
	return b
}

// Accessible fails the test for each violation that axe-core finds on the page. Of a long table it reads the
// first twelve rows, which saves most of the time.
func (b *Browser) Accessible() *Browser {
	b.site.t.Helper()
	if !Evaluate[bool](b, `"axe" in window`) {
		Evaluate[chromedp.Void](b, axeScript)
	}
	violations := Evaluate[[]string](b, `axe.run({exclude: "tbody tr:nth-child(n+13)"}, {preload: false, resultTypes: ["violations"]}).then((result) =>
		result.violations.flatMap((rule) => rule.nodes.map((node) => [rule.id, node.html, node.failureSummary].join("\n"))))`)
	for _, violation := range violations {
		b.site.t.Errorf("%s is not accessible: %s", b.Path(), violation)
	}
	return b
}

// Screenshot saves the whole page as NAME.png in the directory BURSAR_SCREENSHOTS, if that is set.
func (b *Browser) Screenshot(name string) *Browser {
	b.site.t.Helper()
	require.NoError(b.site.t, b.saveScreenshot(name))
	return b
}

// PDF saves the page as it prints, as NAME.pdf beside the screenshots.
func (b *Browser) PDF(name string) *Browser {
	b.site.t.Helper()
	require.NoError(b.site.t, b.save(name+".pdf", chromedp.PrintToPDF(chromedp.PDFPreferCSSPageSize())))
	return b
}

func (b *Browser) saveScreenshot(name string) error {
	return b.save(name+".png", chromedp.FullScreenshot(100))
}

func (b *Browser) save(file string, capture chromedp.Action[[]byte]) error {
	dir := os.Getenv("BURSAR_SCREENSHOTS")
	if dir == "" {
		return nil
	}
	// Until a frame is drawn, Chromium reports the height of the page before.
	if _, err := run(b, chromedp.Evaluate[float64](`new Promise(requestAnimationFrame)`, chromedp.EvalAwaitPromise)); err != nil {
		return err
	}
	content, err := run(b, capture)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(dir, file), content, 0o644)
}

// Do runs any chromedp action as a step.
func (b *Browser) Do(action chromedp.Action[chromedp.Void]) *Browser {
	b.site.t.Helper()
	_, err := run(b, action)
	require.NoError(b.site.t, err)
	return b.settle()
}

// Evaluate returns the value of a script or of its promise.
func Evaluate[T any](b *Browser, script string) T {
	b.site.t.Helper()
	value, err := run(b, chromedp.Evaluate[T](script, chromedp.EvalAwaitPromise))
	require.NoError(b.site.t, err)
	return value
}

func run[T any](b *Browser, action chromedp.Action[T]) (T, error) {
	ctx, cancel := context.WithTimeout(b.ctx, Patience)
	defer cancel()
	return chromedp.Run(ctx, action)
}

func (b *Browser) settle() *Browser {
	b.site.t.Helper()
	b.require(eventually(func() bool { return b.holds(`webtest.idle()`) && !b.loading.Load() }), "the end of loading")
	return b
}

// holds takes an error for no, since a script fails while one page gives way to the next.
func (b *Browser) holds(script string) bool {
	holds, _ := run(b, chromedp.Evaluate[bool](`Promise.resolve(`+script+`).then(Boolean)`, chromedp.EvalAwaitPromise))
	return holds
}

func (b *Browser) await(what, script string) {
	b.site.t.Helper()
	b.require(eventually(func() bool { return b.holds(script) }), what)
}

func (b *Browser) require(found bool, what string) {
	b.site.t.Helper()
	if !found {
		b.site.t.Fatalf("waited in vain for %s. %s says: %s", what, b.Path(), b.Text())
	}
}

// call puts texts into a script as string literals.
func call(format string, texts ...string) string {
	literals := make([]any, len(texts))
	for i, text := range texts {
		literals[i], _ = json.Marshal(text)
	}
	return fmt.Sprintf(format, literals...)
}
