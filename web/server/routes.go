package server

import (
	"net/http"

	"bursar/handlers/api"
	"bursar/handlers/front"
	"bursar/handlers/page"
)

// routes is everything that the server answers. Programs and staff have a limit and half the connections each, so
// that a flood of one shuts out neither the other, nor the probes and the jobs.
func (c Config) routes(health *Health) *http.ServeMux {
	books := health.DB
	site := Pages(page.Config{
		DB: books.Half(), Log: c.log, DataDir: c.dataDir, PublicURL: c.publicURL, Secure: c.secure(), Webhooks: c.webhooks, Links: c.links,
	})
	if c.MorePages != nil {
		c.MorePages(site)
	}
	mux := http.NewServeMux()
	mux.Handle("GET /healthz", probe(health, liveness))
	mux.Handle("GET /readyz", probe(health, readiness))
	mux.Handle(api.FarmCallbackPattern, api.FarmCallback(books, c.log))
	mux.Handle("/api/", front.Limit(c.maxRequests, c.log, api.New(books.Half(), c.log), api.Overloaded()))
	mux.Handle("/", front.Limit(c.maxRequests, c.log, site, front.SayOverloaded))
	return mux
}
