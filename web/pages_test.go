package web_test

import (
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"bursar/domain/access"
	"bursar/handlers/page"
	"bursar/web"
	"bursar/web/demo"
	"bursar/web/webtest"
)

// notCrawled are the routes that the demo cannot show, each with the test that does.
var notCrawled = map[string]string{
	"/jobs/*":                 "River's own pages",
	"/payouts/:id/stop":       "web/e2e/payout_pages_test.go",
	"/reviews/approve":        "web/e2e/review_attachment_test.go",
	"/transfers/:id/pay":      "web/e2e/group_transfer_test.go",
	"/recovery/accept":        "web/e2e/recovery_pages_test.go",
	"/recovery/balances":      "web/e2e/recovery_pages_test.go",
	"/recovery/cancel":        "web/e2e/recovery_undone_test.go",
	"/recovery/sent":          "web/e2e/recovery_pages_test.go",
	"/recovery/last-receipt":  "web/e2e/recovery_pages_test.go",
	"/recovery/receipts/:no":  "web/e2e/recovery_pages_test.go",
	"/recovery/void-receipts": "web/e2e/recovery_pages_test.go",
	"/evidence/checkpoint":    "web/e2e/evidence_page_test.go",
}

// TestEveryPage reads the demo in Chinese, where a raw code or a missing translation stands out.
func TestEveryPage(t *testing.T) {
	t.Parallel()
	site := webtest.Blank(t)
	site.Background(nil, "demo")
	site.Connect()
	staff := map[access.Role]*webtest.Client{}
	for _, role := range access.Roles {
		staff[role] = site.SignInAs(string(role), demo.Password)
	}
	staged := stage(site, staff)
	mover := stageWing(site, staff[access.WingOfficer])
	found := survey(site, staff, staged...)
	for _, route := range found.routes {
		if _, excused := notCrawled[route.Path]; slices.Contains(route.Methods, http.MethodGet) && !route.Public {
			assert.Equal(t, !excused, len(found.pages[route]) > 0, "whether %s was visited; link it from a page of the demo, or see stage", route.Path)
		}
	}

	views := append(viewsOf(found, site), walkWing(t, site, staff, found, mover)...)
	visitor := site.Visitor()
	views = append(views, view{"login", visitor.Get("/language?to=zh&next=/login")}, view{"missing", staff[access.Clerk].Get("/nowhere")})
	inspect(t, site, "demo", views)
	checkSample(t, site, staff[access.Auditor])
	checkGuards(t, site, staff, found)
}

func TestEveryPageOfAnEmptySite(t *testing.T) {
	t.Parallel()
	site := webtest.NewFrom(t, "institutions: [{ code: T01, name: 示例监狱 }]\nbank_accounts: []\naccounts: []\n")
	site.Serve()
	staff := map[access.Role]*webtest.Client{}
	for _, role := range access.Roles {
		staff[role] = site.SignIn(role)
	}
	var views []view
	found := survey(site, staff)
	for _, route := range found.routes {
		for _, shown := range found.pages[route] {
			views = append(views, view{route.Path, shown})
		}
	}
	assert.Greater(t, len(views), 50)
	assert.Equal(t, http.StatusOK, staff[access.Clerk].Get("/canteen").Status, "the menu leads here")
	inspect(t, site, "empty", views)
}

func survey(site *webtest.Site, staff map[access.Role]*webtest.Client, more ...string) *crawl {
	found := newCrawl(web.Pages(page.Config{DB: site.DB}).Routes())
	for _, role := range access.Roles {
		staff[role].Get("/language?to=zh")
	}
	found.follow(staff[access.Supervisor], append(more, "/")...)
	found.follow(staff[access.Admin], "/")
	found.follow(staff[access.Auditor], "/")
	found.follow(staff[access.Clerk], append(slices.DeleteFunc(more, func(address string) bool { return !strings.HasPrefix(address, "/reviews/") }), "/")...)
	found.follow(staff[access.Head], "/")
	found.follow(staff[access.WingOfficer], "/")
	found.follow(staff[access.Bureau], "/", "/bureau")
	found.tryUnlinked(staff[access.Supervisor], staff[access.Admin], staff[access.Clerk])
	return found
}

// view is a page in one state.
type view struct {
	name string
	*webtest.Page
}

// viewsOf adds to each form its refusal and, if it has one, its summary.
func viewsOf(found *crawl, site *webtest.Site) (views []view) {
	prisoner := webtest.Value[string](site, `select number from accounts where kind = 'prisoner' and status = 'active' order by personal desc limit 1`)
	for _, route := range found.routes {
		for at, shown := range found.pages[route] {
			views = append(views, view{route.Path, shown})
			if at > 0 || !slices.Contains(route.Methods, http.MethodPost) || !strings.Contains(shown.Body, "hx-post") {
				continue
			}
			views = append(views, view{"refused" + route.Path, shown.Refused()})
			if strings.Contains(shown.Body, ">下一步</button>") {
				views = append(views, view{"summary" + route.Path, shown.Summary(prisoner)})
			}
		}
	}
	return views
}

var (
	// token is a word, a code, an id, a file's name or an address; or a placeholder that was not filled in.
	token = regexp.MustCompile(`\{\d|%!|/?[A-Za-z0-9][\w./:@+=?&-]*`)
	// datum is a token that no language translates.
	datum = regexp.MustCompile(`\d|^[A-Z-]+$|^(BURSAR|FARM|EXCHANGE)_|^_?KEY$|[a-f]{12}|^.$|(^|\.)(csv|xlsx|xls|txt)$|^http|^/|=$`)
	// names are the Latin words that belong on a Chinese page: products, the demo's logins and codes, what its
	// simulators say, keys, and what an administrator types: a command, a check, an approval rule, a category, and the
	// columns of a payout file.
	names = strings.Fields(`Bursar Farm River Webhook Excel yuan clerk supervisor head wing auditor admin bureau farm portal till holders
		simulated: reject silent review_mismatch Enter Esc bursar user add role not contains over payout settlement batch reversal suspense reserve_release
		line reference to_account to_name to_bank amount memo from_account day file
		year month word number summary code name debit credit side currency kind status fees interest
		food daily books postage phone medical canteen services`)
)

func strayWords(shown *webtest.Page) (strays []string) {
	for _, text := range shown.Wording() {
		for _, word := range token.FindAllString(text, -1) {
			if shown.URL.Path == "/webhooks" && strings.Contains(word, ".") {
				continue // an event, as its receiver knows it
			}
			if word[0] == '{' || !datum.MatchString(word) && !slices.Contains(names, word) {
				strays = append(strays, word)
			}
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(strays)))
}

// inspect reads every view's words. Axe gets the first view of each page, and any other with a part not seen there.
func inspect(t *testing.T, site *webtest.Site, title string, views []view) {
	t.Helper()
	browser, seen, inspected := site.OpenBrowser().Go("/login"), map[string]bool{}, 0
	for _, v := range views {
		if !strings.HasPrefix(v.Header.Get("Content-Type"), "text/html") || strings.HasPrefix(v.URL.Path, "/jobs") {
			continue
		}
		assert.Less(t, v.Status, http.StatusInternalServerError, "%s", v.URL)
		assert.False(t, v.Ragged(), "a table at %s has rows of different lengths", v.URL.RequestURI())
		assert.Empty(t, strayWords(v.Page), "raw or untranslated words at %s (%s)", v.URL.RequestURI(), v.name)

		// A refusal or a summary is made of the same parts whatever its form, and so is an empty list.
		scope, fresh := v.name, false
		if step, _, _ := strings.Cut(v.name, "/"); (step != "" || title == "empty") && !gallery {
			scope = step
		}
		for _, part := range v.Parts() {
			if scope == v.name || strings.Contains(part, "/") {
				fresh, seen[scope+part] = fresh || !seen[scope+part], true
			}
		}
		if !fresh {
			continue
		}
		inspected++
		if browser.Show(v.Page); gallery {
			photograph(browser, fmt.Sprintf("%s-%03d-%s", title, inspected, strings.NewReplacer("/", "-", ":", "").Replace(strings.Trim(v.name, "/"))), v)
		} else {
			browser.Accessible()
		}
	}
	t.Logf("%d views read, %d of them by axe", len(views), inspected)
}

// photograph saves a view on a small screen in Chinese, and on a large one in English. Papers are printed too.
func photograph(browser *webtest.Browser, name string, v view) {
	save := func(name string) {
		if browser.Screenshot(name); strings.Contains(v.Body, `class="paper`) {
			browser.PDF(name)
		}
	}
	save(name + "-zh")
	if strings.HasPrefix(v.name, "/") {
		browser.Resize(1920, 1080).Show(v.In("en"))
		save(name + "-en")
		browser.Resize(1366, 768)
	}
}
