package server

import (
	"net/http"

	"bursar/handlers/api"
	"bursar/handlers/billpages"
	"bursar/handlers/daypages"
	"bursar/handlers/evidencepages"
	"bursar/handlers/front"
	"bursar/handlers/page"
	"bursar/handlers/payoutpages"
	"bursar/handlers/prisonerpages"
	"bursar/handlers/reconcilepages"
	"bursar/handlers/reviewpages"
	"bursar/handlers/sitepages"
)

// routes is everything that the server answers. Programs and staff have a limit and half the connections each, so
// that a flood of one shuts out neither the other, nor the probes and the jobs.
func (c Config) routes(standing *Health) *http.ServeMux {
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
	mux.Handle(api.FarmCallbackPattern, api.FarmCallback(books, c.log))
	mux.Handle("/api/", front.Limit(c.maxRequests, c.log, api.New(books.Half(), c.log), api.Overloaded()))
	mux.Handle("/", front.Limit(c.maxRequests, c.log, site, front.SayOverloaded))
	return mux
}

// Pages is what staff use. The areas' parts of the home page appear in this order.
func Pages(config page.Config) *page.Router {
	router := page.NewRouter(config)
	sitepages.RegisterLogin(router)
	daypages.RegisterToday(router)
	reviewpages.Register(router)
	page.RegisterLists(router)
	prisonerpages.RegisterAccounts(router)
	prisonerpages.RegisterPurchases(router)
	prisonerpages.RegisterBatches(router)
	payoutpages.RegisterPayouts(router)
	prisonerpages.RegisterPrisoners(router)
	prisonerpages.RegisterCash(router)
	prisonerpages.RegisterOrders(router)
	prisonerpages.RegisterSettlements(router)
	payoutpages.RegisterFiles(router)
	reconcilepages.RegisterImports(router)
	reconcilepages.RegisterDeposits(router)
	reconcilepages.RegisterMatches(router)
	reconcilepages.RegisterRuns(router)
	sitepages.RegisterChannels(router)
	sitepages.RegisterJobs(router)
	evidencepages.RegisterEvidence(router)
	evidencepages.RegisterRecovery(router)
	sitepages.RegisterRules(router)
	sitepages.RegisterMoving(router)
	sitepages.RegisterStaff(router)
	sitepages.RegisterSettings(router)
	sitepages.RegisterSetup(router)
	payoutpages.RegisterPauses(router)
	evidencepages.RegisterAudit(router)
	billpages.Register(router)
	daypages.RegisterDays(router)
	daypages.RegisterPapers(router)
	evidencepages.RegisterMonitor(router)
	sitepages.RegisterWebhooks(router)
	return router
}
