package sitepages

import (
	"net/http"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/riverqueue/river"
	"github.com/riverqueue/river/riverdriver/riverpgxv5"
	"riverqueue.com/riverui"

	"bursar/domain/access"
	"bursar/domain/phrase"
	"bursar/handlers/page"
	"bursar/views/i18n"
)

const jobsPath = "/jobs"

// River's pages set styles from scripts. Scripts still come only from this site.
const jobsSecurityPolicy = "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data:; font-src 'self' data:; " +
	"object-src 'none'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'"

// allowedOfRiver is the part of River's API that can neither stop work nor delete it. What a later
// version of River adds is refused until it is listed.
var allowedOfRiver = []string{
	"GET /jobs/api/autocomplete", "GET /jobs/api/features", "GET /jobs/api/health-checks/*", "GET /jobs/api/jobs", "GET /jobs/api/jobs/*",
	"GET /jobs/api/queues", "GET /jobs/api/queues/*", "GET /jobs/api/states", "GET /jobs/api/version",
	"POST /jobs/api/jobs/retry", "PUT /jobs/api/queues/*/resume",
}

func riverAllows(request *http.Request) bool {
	if request.Method == http.MethodGet && !strings.HasPrefix(request.URL.Path, jobsPath+"/api/") {
		return true // a page, or one of its files
	}
	return slices.ContainsFunc(allowedOfRiver, func(pattern string) bool {
		matched, _ := path.Match(pattern, request.Method+" "+request.URL.Path) // the patterns are well formed
		return matched
	})
}

// refuseRiver answers in the form that River's pages read.
func refuseRiver(r *page.Request) error {
	refusal := phrase.Say("Here you can only read, retry a job or resume a queue, since every institution shares this work. To stop payouts, use Pauses.")
	if err := r.Audit("access.refused", phrase.Say("Refused at {0}: {1}", r.Echo.Request().URL.EscapedPath(), refusal)); err != nil {
		return err
	}
	return r.Echo.JSON(http.StatusForbidden, map[string]string{"message": i18n.Say(r.Context(), refusal)})
}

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
		if !riverAllows(request) {
			return refuseRiver(r)
		}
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
