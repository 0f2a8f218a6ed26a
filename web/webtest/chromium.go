package webtest

import (
	"cmp"
	"context"
	_ "embed"
	"os"
	"os/exec"
	"strings"
	"sync"

	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/require"
)

//go:embed testdata/page.js
var pageScript string

// OpenBrowser starts a Chromium of its own, in English, that has not signed in. The test fails if a page throws,
// logs an error, breaks the content security policy, lacks an asset or gets a server error.
func (s *Site) OpenBrowser() *Browser {
	s.t.Helper()
	options := append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(s.chromium()), chromedp.DisableGPU,
		chromedp.Flag("no-sandbox", os.Geteuid() == 0), // it will not start as root otherwise
		chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true),
		chromedp.Flag("no-proxy-server", true),
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"),
		chromedp.Flag("accept-lang", "en"),
		// Chromium's own toolbar and spare processes would otherwise take over half of the time that it needs to start.
		chromedp.Flag("disable-features", "Translate,InitialWebUI,WebUIOmniboxPopup,WebUIOmniboxAimPopup,WebUIReloadButton,"+
			"PreloadTopChromeWebUI,SpareRendererForSitePerProcess,RenderDocument,OptimizationHints,MediaRouter"),
	)
	b := &Browser{site: s}
	allocator, release := chromedp.NewExecAllocator(context.Background(), options...)
	s.t.Cleanup(release)
	var closeTab context.CancelFunc
	b.ctx, closeTab = chromedp.NewContext(allocator, chromedp.WithListener(b.trackLoading))
	var watching sync.WaitGroup
	s.t.Cleanup(func() {
		if s.t.Failed() {
			_ = b.saveScreenshot(strings.ReplaceAll(s.t.Name(), "/", "-") + "-failed")
		}
		closeTab()
		watching.Wait()
	})
	require.NoError(s.t, chromedp.Do(b.ctx), "start Chromium")

	messages := chromedp.Console(b.ctx)
	watching.Go(func() {
		for message, err := range messages {
			if err != nil {
				return
			}
			if isFailure(message) && (message.IsException() || !b.ExpectFailures.Load()) {
				s.t.Errorf("the browser's console says: %s (%s)", message.Text, message.URL)
			}
		}
	})
	_, err := chromedp.Call(b.ctx, page.AddScriptToEvaluateOnNewDocument, page.AddScriptToEvaluateOnNewDocumentParams{Source: pageScript})
	require.NoError(s.t, err)
	b.Resize(1366, 768)
	return b
}

// isFailure passes over the 4xx of a page or a form, which is how Bursar refuses.
func isFailure(message chromedp.ConsoleMessage) bool {
	refusal := strings.Contains(message.Text, "status of 4") || strings.Contains(message.Text, "Status Error Code 4")
	return (message.IsException() || message.Type == chromedp.ConsoleError) && (!refusal || strings.Contains(message.URL, "/static/") && message.Source == "network")
}

func (b *Browser) trackLoading(event any) {
	switch event.(type) {
	case *page.EventFrameRequestedNavigation, *page.EventFrameStartedLoading:
		b.loading.Store(true)
	case *page.EventFrameStoppedLoading:
		b.loading.Store(false)
	}
}

func (s *Site) chromium() string {
	s.t.Helper()
	for _, name := range []string{
		cmp.Or(os.Getenv("BURSAR_CHROMIUM"), "chromium"), "chromium-browser", "google-chrome", "google-chrome-stable",
		"/Applications/Google Chrome.app/Contents/MacOS/Google Chrome", "/Applications/Chromium.app/Contents/MacOS/Chromium",
	} {
		if path, err := exec.LookPath(name); err == nil {
			return path
		}
	}
	s.t.Fatal(`Chromium was not found. Run "scripts/need chromium", or set BURSAR_CHROMIUM to its program.`)
	return ""
}
