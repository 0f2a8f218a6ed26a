package page

import (
	"context"
	"log/slog"
	"net/http"
	"strings"

	"github.com/a-h/templ"
	"github.com/alexedwards/scs/v2"
	"github.com/labstack/echo/v4"

	"bursar/db"
	"bursar/domain/access"
	"bursar/domain/site"
	"bursar/static"
	"bursar/views/ui"
)

// Config is what a Router works with.
type Config struct {
	DB  *db.DB
	Log *slog.Logger
	// DataDir is the server's data directory.
	DataDir string
	// Secure says that browsers reach Bursar by HTTPS, so cookies go by nothing else.
	Secure bool
	// PublicURL is how others reach the server.
	PublicURL string
	// Webhooks says where they may be sent.
	Webhooks site.AllowList
	// Links says where staff may point a channel or the bill exchange.
	Links site.AllowList
}

// Router holds the routes of every area. It is an http.Handler.
type Router struct {
	Config

	echo     *echo.Echo
	sessions *scs.SessionManager
	handler  http.Handler
	routes   []*Route
	// guards has the permission of each route that is not public, by method and path.
	guards map[string]access.Permission
	shell  shellParts
	files  fileRoom
	// extensions holds an extension[R] for each call of Extend.
	extensions []any
}

// Route is one path and the permission that guards it.
type Route struct {
	Methods []string
	Path    string // as Echo spells it: "/accounts/:number"
	Needs   access.Permission
	Public  bool

	maxBodyBytes  int64
	always        bool
	isForm        bool
	readsFile     bool
	asksPassword  bool
	takesDocument bool
}

const defaultMaxBodyBytes = 1 << 20

// formRoom is for what a form sends besides its file. It is under 1 MB, so that a refusal names the file's own limit.
const formRoom = 1 << 16

// Limit lets the route take a file of up to so many bytes. Other routes take 1 MB in all.
func (r *Route) Limit(fileBytes int64) *Route { r.maxBodyBytes = fileBytes + formRoom; return r }

// ReadsFile makes the route wait for a slot, as uploads do, because it parses a stored file.
func (r *Route) ReadsFile() *Route { r.readsFile = true; return r }

// Always lets the route write while the institution is read-only, or the clock has leapt.
func (r *Route) Always() *Route { r.always = true; return r }

// AsksPassword counts each sending of the route's Form as a try at the member's password.
func (r *Route) AsksPassword() *Route { r.asksPassword = true; return r }

// NewRouter returns a router with no routes.
func NewRouter(config Config) *Router {
	router := &Router{Config: config, echo: echo.New(), sessions: newSessions(config), files: newFileRoom(), guards: map[string]access.Permission{}}
	router.sessions.ErrorFunc = router.sessionFailed
	router.handler = router.sessions.LoadAndSave(router.echo)
	router.echo.IPExtractor = echo.ExtractIPDirect()
	router.echo.RouteNotFound("/*", router.guard(&Route{Needs: access.UseOwnLogin}, func(*Request) error { return errNoPage }))
	router.echo.HTTPErrorHandler = func(err error, c echo.Context) { router.newRequest(c, &Route{}).fail(err) }
	return router
}

func (router *Router) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	setSecurityHeaders(w.Header())
	if strings.HasPrefix(r.URL.Path, static.Prefix) {
		static.Serve(w, r)
		return
	}
	w.Header().Set("Cache-Control", "no-store")
	if r.Method == http.MethodGet && r.Header.Get(ui.PollHeader) != "" {
		router.servePoll(w, r)
		return
	}
	router.handler.ServeHTTP(w, r)
}

// Routes lists every route, for tests that walk them all.
func (router *Router) Routes() []*Route { return router.routes }

// View reads what a page shows, on one snapshot of the database. It may return a File or Elsewhere.
type View func(ctx context.Context, tx *db.Tx, r *Request) (templ.Component, error)

// Get adds a page.
func (router *Router) Get(path string, needs access.Permission, view View) *Route {
	return router.Handle(path, needs, func(r *Request) error {
		r.StartFrame()
		shown, err := db.Read(r.Context(), router.DB, r.Actor, func(tx *db.Tx) (templ.Component, error) {
			return view(r.Context(), tx, r)
		})
		if err != nil {
			return err
		}
		switch shown := shown.(type) {
		case File:
			return r.Download(shown)
		case Elsewhere:
			return r.Redirect(string(shown))
		default:
			return r.Render(http.StatusOK, shown)
		}
	}, http.MethodGet)
}

// Handle adds a route that Get, Form and Post do not suit.
func (router *Router) Handle(path string, needs access.Permission, handle func(*Request) error, methods ...string) *Route {
	return router.add(&Route{Methods: methods, Path: path, Needs: needs}, handle)
}

// Public adds a route that needs no sign-in.
func (router *Router) Public(path string, handle func(*Request) error, methods ...string) *Route {
	return router.add(&Route{Methods: methods, Path: path, Public: true}, handle)
}

func (router *Router) add(route *Route, handle func(*Request) error) *Route {
	route.maxBodyBytes = defaultMaxBodyBytes
	router.routes = append(router.routes, route)
	if !route.Public {
		for _, method := range route.Methods {
			router.guards[method+" "+route.Path] = route.Needs
		}
	}
	router.echo.Match(route.Methods, route.Path, router.guard(route, handle))
	return route
}
