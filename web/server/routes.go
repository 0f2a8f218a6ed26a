package server

import (
	"net/http"

	"bursar/handlers/api"
	"bursar/handlers/auditpages"
	"bursar/handlers/batchpages"
	"bursar/handlers/billpages"
	"bursar/handlers/cashpages"
	"bursar/handlers/channelpages"
	"bursar/handlers/courtpages"
	"bursar/handlers/daypages"
	"bursar/handlers/depositpages"
	"bursar/handlers/evidencepages"
	"bursar/handlers/farmcallback"
	"bursar/handlers/filepages"
	"bursar/handlers/front"
	"bursar/handlers/importpages"
	"bursar/handlers/jobpages"
	"bursar/handlers/ledgerpages"
	"bursar/handlers/listpages"
	"bursar/handlers/loginpages"
	"bursar/handlers/matchpages"
	"bursar/handlers/monitorpages"
	"bursar/handlers/movingpages"
	"bursar/handlers/page"
	"bursar/handlers/paperpages"
	"bursar/handlers/pausepages"
	"bursar/handlers/payoutpages"
	"bursar/handlers/purchasepages"
	"bursar/handlers/reconcilepages"
	"bursar/handlers/recoverypages"
	"bursar/handlers/registerpages"
	"bursar/handlers/reviewpages"
	"bursar/handlers/rulepages"
	"bursar/handlers/settingspages"
	"bursar/handlers/settlementpages"
	"bursar/handlers/setuppages"
	"bursar/handlers/staffpages"
	"bursar/handlers/todaypages"
	"bursar/handlers/webhookpages"
	"bursar/web/health"
)

// routes is everything that the server answers. Programs and staff have a limit and half the connections each, so
// that a flood of one shuts out neither the other, nor the probes and the jobs.
func (c Config) routes(standing *health.Health) *http.ServeMux {
	books := standing.DB
	site := Pages(page.Config{
		DB: books.Half(), Log: c.log, DataDir: c.dataDir, PublicURL: c.publicURL, Secure: c.secure(), Webhooks: c.webhooks, Links: c.links,
	})
	if c.Tour != nil {
		c.Tour.Register(site)
	}
	mux := http.NewServeMux()
	mux.Handle("GET /healthz", probe(standing, liveness))
	mux.Handle("GET /readyz", probe(standing, readiness))
	mux.Handle(farmcallback.Pattern, farmcallback.Handler(books, c.log))
	mux.Handle("/api/", front.Limit(c.maxRequests, c.log, api.New(books.Half(), c.log), api.Overloaded()))
	mux.Handle("/", front.Limit(c.maxRequests, c.log, site, front.SayOverloaded))
	return mux
}

// Pages is what staff use. The areas' parts of the home page appear in this order.
func Pages(config page.Config) *page.Router {
	router := page.NewRouter(config)
	loginpages.Register(router)
	todaypages.Register(router)
	reviewpages.Register(router)
	listpages.Register(router)
	ledgerpages.Register(router)
	purchasepages.Register(router)
	batchpages.Register(router)
	payoutpages.Register(router)
	registerpages.Register(router)
	cashpages.Register(router)
	courtpages.Register(router)
	settlementpages.Register(router)
	filepages.Register(router)
	importpages.Register(router)
	depositpages.Register(router)
	matchpages.Register(router)
	reconcilepages.Register(router)
	channelpages.Register(router)
	jobpages.Register(router)
	evidencepages.Register(router)
	recoverypages.Register(router)
	rulepages.Register(router)
	movingpages.Register(router)
	staffpages.Register(router)
	settingspages.Register(router)
	setuppages.Register(router)
	pausepages.Register(router)
	auditpages.Register(router)
	billpages.Register(router)
	daypages.Register(router)
	paperpages.Register(router)
	monitorpages.Register(router)
	webhookpages.Register(router)
	return router
}
