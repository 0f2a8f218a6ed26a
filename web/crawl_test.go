package web_test

import (
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"os"
	"slices"
	"strings"

	"bursar/handlers/page"
	"bursar/web/webtest"
)

// gallery says that the pages are to be saved for a person to look at, in place of axe, so more of them are wanted.
var gallery = os.Getenv("BURSAR_SCREENSHOTS") != ""

func isParameter(segment string) bool { return strings.HasPrefix(segment, ":") || segment == "*" }

// crawl is what following a site's links has found.
type crawl struct {
	routes []*page.Route
	// pages are the answers of each route that were no refusal.
	pages map[*page.Route][]*webtest.Page
	// addresses has for each route the addresses that name real records.
	addresses map[*page.Route][]string
	// followed holds the links of each kind that were followed.
	followed map[string][]string
}

func newCrawl(routes []*page.Route) *crawl {
	return &crawl{routes, map[*page.Route][]*webtest.Page{}, map[*page.Route][]string{}, map[string][]string{}}
}

// routeOf finds the route that serves a path. A fixed segment wins over a parameter.
func (c *crawl) routeOf(address string) (best *page.Route) {
	path, _, _ := strings.Cut(address, "?")
	segments := strings.Split(path, "/")
	for _, route := range c.routes {
		if strings.Count(route.Path, "/") != len(segments)-1 {
			continue
		}
		fits := slices.EqualFunc(strings.Split(route.Path, "/"), segments, func(want, got string) bool { return want == got || isParameter(want) })
		if fits && (best == nil || strings.Count(route.Path, ":") < strings.Count(best.Path, ":")) {
			best = route
		}
	}
	return best
}

// follow visits the addresses and what they lead to. Of links that look alike it takes the first few.
func (c *crawl) follow(reader *webtest.Client, queue ...string) {
	alike := 1
	if gallery {
		alike = 2
	}
	for ; len(queue) > 0; queue = queue[1:] {
		for _, link := range c.fetch(reader, queue[0]) {
			route := c.routeOf(link.Address)
			if route == nil || route.Public {
				continue
			}
			kind := kindOf(link)
			if link.Address == route.Path {
				kind += fmt.Sprintf("%p", reader) // each reader sees such a page, and is offered other actions
			}
			if len(c.followed[kind]) < alike && !slices.Contains(c.followed[kind], link.Address) {
				c.followed[kind] = append(c.followed[kind], link.Address)
				queue = append(queue, link.Address)
			}
		}
	}
}

// kindOf is a link without the numbers and ids in it.
func kindOf(link webtest.Link) string {
	path, query, _ := strings.Cut(link.Address, "?")
	words := slices.DeleteFunc(strings.Split(path, "/"), func(segment string) bool { return strings.ContainsAny(segment, "0123456789") })
	values, _ := url.ParseQuery(query)
	return fmt.Sprint(words, strings.Count(path, "/"), slices.Sorted(maps.Keys(values)), link.States)
}

func (c *crawl) fetch(reader *webtest.Client, address string) []webtest.Link {
	route := c.routeOf(address)
	c.addresses[route] = append(c.addresses[route], address)
	if !slices.Contains(route.Methods, http.MethodGet) || strings.Contains(address, "export=") {
		return nil
	}
	shown := reader.Get(address)
	if shown.Status != http.StatusOK {
		return nil
	}
	c.pages[route] = append(c.pages[route], shown)
	return shown.Links()
}

// tryUnlinked visits the routes that no page offers just now, on the records of the pages above.
func (c *crawl) tryUnlinked(readers ...*webtest.Client) {
	for _, route := range c.routes {
		for _, address := range c.guesses(route) {
			for _, reader := range readers {
				if len(c.pages[route]) == 0 && !route.Public {
					c.follow(reader, address)
				}
			}
		}
	}
}

func (c *crawl) guesses(route *page.Route) (guesses []string) {
	if !slices.ContainsFunc(strings.Split(route.Path, "/"), isParameter) {
		return []string{route.Path}
	}
	for _, above := range c.routes {
		if rest, below := strings.CutPrefix(route.Path, above.Path+"/"); below && !slices.ContainsFunc(strings.Split(rest, "/"), isParameter) {
			for _, address := range c.addresses[above] {
				record, _, _ := strings.Cut(address, "?")
				guesses = append(guesses, record+"/"+rest)
			}
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(guesses)))
}
