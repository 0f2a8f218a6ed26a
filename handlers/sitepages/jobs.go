package sitepages

import (
	"net/http"
	"sync"

	"github.com/riverqueue/river"
	"github.com/riverqueue/river/riverdriver/riverpgxv5"
	"riverqueue.com/riverui"

	"bursar/domain/access"
	"bursar/domain/phrase"
	"bursar/handlers/page"
)

const jobsPath = "/jobs"

// River's pages set styles from scripts. Scripts still come only from this site.
const jobsSecurityPolicy = "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data:; font-src 'self' data:; " +
	"object-src 'none'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'"

// registerJobs adds the routes. A job's arguments are only ids, and every worker is safe
// to run again, so nothing here can show or move money.
func registerJobs(router *page.Router) {
	pages := sync.OnceValues(func() (http.Handler, error) { return newJobsHandler(router.Config) })
	serve := func(r *page.Request) error {
		handler, err := pages()
		if err != nil {
			return err
		}
		request := r.Echo.Request()
		if request.Method != http.MethodGet {
			if err := r.Audit("jobs.changed", phrase.Say("Changed background jobs: {0}", request.URL.EscapedPath())); err != nil {
				return err
			}
		}
		r.Echo.Response().Header().Set("Content-Security-Policy", jobsSecurityPolicy)
		handler.ServeHTTP(r.Echo.Response(), request)
		return nil
	}
	router.Handle(jobsPath, access.ManageJobs, func(r *page.Request) error { return r.Redirect(jobsPath + "/jobs") }, http.MethodGet)
	router.Handle(jobsPath+"/*", access.ManageJobs, serve, http.MethodGet, http.MethodPost, http.MethodPut, http.MethodPatch)
}

// newJobsHandler does not start the handler: all that would add is a cache of job counts.
func newJobsHandler(config page.Config) (http.Handler, error) {
	client, err := river.NewClient(riverpgxv5.New(config.DB.Pool), &river.Config{})
	if err != nil {
		return nil, err
	}
	return riverui.NewHandler(&riverui.HandlerOpts{
		Endpoints: riverui.NewEndpoints(client, nil), Prefix: jobsPath, Logger: config.Log,
	})
}
