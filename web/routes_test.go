package web_test

import (
	"crypto/rand"
	"html"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bursar/db"
	"bursar/db/institutiondb"
	"bursar/db/staffdb"
	"bursar/domain/access"
	"bursar/handlers/page"
	"bursar/web"
	"bursar/web/demo"
	"bursar/web/webtest"
)

var (
	pathParameter = regexp.MustCompile(`:\w+|\*`)
	localLink     = regexp.MustCompile(`(?:href|action)="(/[^"#]*)`)
)

// routeOf finds the route that serves a path. A fixed segment wins over a parameter.
func routeOf(routes []*page.Route, path string) (best *page.Route) {
	segments := strings.Split(path, "/")
	for _, route := range routes {
		fits := slices.EqualFunc(strings.Split(route.Path, "/"), segments, func(want, got string) bool { return want == got || pathParameter.MatchString(want) })
		if fits && (best == nil || strings.Count(route.Path, ":") < strings.Count(best.Path, ":")) {
			best = route
		}
	}
	return best
}

// realAddresses follows links, and returns for each route an address that names real records.
func realAddresses(routes []*page.Route, readers ...*webtest.Client) map[string]string {
	found := map[string]string{}
	for _, reader := range readers {
		seen := map[*page.Route]bool{}
		for queue := []string{"/"}; len(queue) > 0; queue = queue[1:] {
			for _, link := range localLink.FindAllStringSubmatch(reader.Get(queue[0]).Body, -1) {
				address := html.UnescapeString(link[1])
				path, _, _ := strings.Cut(address, "?")
				route := routeOf(routes, path)
				if route == nil || route.Public || seen[route] {
					continue
				}
				if seen[route], found[route.Path] = true, address; slices.Contains(route.Methods, http.MethodGet) {
					queue = append(queue, address)
				}
			}
		}
	}
	// An action that no page offers just now is tried on the record of the page above it.
	for _, route := range routes {
		above := route.Path[:strings.LastIndex(route.Path, "/")]
		if record, _, _ := strings.Cut(found[above], "?"); found[route.Path] == "" && record != "" && !pathParameter.MatchString(route.Path[len(above):]) {
			found[route.Path] = record + route.Path[len(above):]
		}
	}
	return found
}

func visit(client *webtest.Client, method, address string) *webtest.Page {
	if method == http.MethodGet {
		return client.Get(address)
	}
	return client.Post(address, url.Values{"_key": {rand.Text()}, "_step": {"confirm"}, "reason": {"a walk"}})
}

func TestEveryRouteAsEveryRoleAndAsAnotherInstitution(t *testing.T) {
	t.Parallel()
	site := webtest.Blank(t)
	site.Background(nil, "demo")
	site.Connect()
	require.NoError(t, site.DB.Write(t.Context(), access.Operator(0), func(tx *db.Tx) error {
		other, err := institutiondb.Add(t.Context(), tx, "OTHER", "另一示例监狱")
		require.NoError(t, err)
		within, err := tx.As(t.Context(), access.Operator(other.ID))
		require.NoError(t, err)
		for _, role := range access.Roles {
			_, err = staffdb.Add(t.Context(), within, "other-"+string(role), role, demo.Password)
			require.NoError(t, err)
		}
		return nil
	}))
	own, others := map[access.Role]*webtest.Client{}, map[access.Role]*webtest.Client{}
	for _, role := range access.Roles {
		own[role], others[role] = site.SignInAs(string(role), demo.Password), site.SignInAs("other-"+string(role), demo.Password)
	}
	routes := web.Pages(page.Config{DB: site.DB}).Routes()
	addresses := realAddresses(routes, own[access.Supervisor], own[access.Admin])
	visitor, records := site.Visitor(), 0

	for _, route := range routes {
		if route.Public {
			assert.Contains(t, []string{"/login", "/language"}, route.Path, "only these need no sign-in")
			continue
		}
		address, linked := addresses[route.Path]
		if !linked {
			address = pathParameter.ReplaceAllString(route.Path, "1")
		}
		// A day is nobody's record.
		namesRecord := linked && strings.Contains(route.Path, ":") && !strings.Contains(route.Path, ":day")
		if namesRecord {
			records++
		}
		for _, method := range route.Methods {
			if method != http.MethodGet && method != http.MethodPost {
				continue // a route has one guard for all its methods
			}
			assert.Equal(t, "/login", visit(visitor, method, address).URL.Path, "%s %s by nobody", method, address)
			var allowed access.Role
			for _, role := range access.Roles {
				switch may := access.Staff(0, "", role).May(route.Needs); {
				case !may:
					assert.Equal(t, http.StatusForbidden, visit(own[role], method, address).Status, "%s %s as %s", method, address, role)
				case method == http.MethodGet:
					shown := own[role].Get(address)
					assert.Less(t, shown.Status, http.StatusInternalServerError, "%s as %s", address, role)
					assert.NotEqual(t, http.StatusForbidden, shown.Status, "%s as %s", address, role)
					fallthrough
				default:
					allowed = max(allowed, role) // "supervisor" if it may, which reaches the most
				}
			}
			require.NotEmpty(t, allowed, "no role may use %s", route.Path)
			if method == http.MethodPost && !namesRecord {
				continue
			}
			answer := visit(others[allowed], method, address)
			if namesRecord {
				assert.Contains(t, []int{http.StatusNotFound, http.StatusUnprocessableEntity}, answer.Status, "%s %s from elsewhere", method, address)
			}
			if !strings.Contains(address, "33010000") {
				assert.NotContains(t, answer.Text(), "33010000", "%s shows another institution’s prisoner", address)
			}
		}
	}
	t.Logf("%d routes, %d of them on real records", len(routes), records)
	assert.Greater(t, records, 50)
}
