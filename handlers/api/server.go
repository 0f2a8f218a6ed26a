package api

import (
	_ "embed"
	"fmt"
	"log/slog"
	"net/http"
	"runtime/debug"
	"sync"

	"github.com/labstack/echo/v4"

	"bursar/db"
	"bursar/db/admindb"
	"bursar/db/prisonerdb"
	"bursar/handlers/front"
)

//go:embed openapi.yaml
var openAPI []byte

type server struct {
	books    *db.DB
	log      *slog.Logger
	gate     *admindb.ClientGate
	till     *prisonerdb.Till
	limiters sync.Map // client's id → *rate.Limiter
	refusals tally
}

// New returns the handler of everything under /api/.
func New(books *db.DB, log *slog.Logger) http.Handler {
	s := &server{books: books, log: log, gate: admindb.NewClientGate(books), till: prisonerdb.NewTill(books)}
	router := echo.New()
	router.HTTPErrorHandler = s.fail
	router.Use(frame)
	router.GET("/api/v1/openapi.yaml", func(c echo.Context) error { return c.Blob(http.StatusOK, "application/yaml", openAPI) })
	for _, route := range routes {
		router.Add(route.method, route.path, s.guarded(route))
	}
	return router
}

// Overloaded refuses a request for which the server has no room.
func Overloaded() http.HandlerFunc {
	router := echo.New()
	return func(w http.ResponseWriter, r *http.Request) {
		new(server).fail(front.ErrOverloaded, router.NewContext(r, w))
	}
}

// frame gives every answer its headers, and turns a panic into an error.
func frame(next echo.HandlerFunc) echo.HandlerFunc {
	return func(c echo.Context) (err error) {
		header := c.Response().Header()
		front.RequestID(header)
		header.Set("Cache-Control", "no-store")
		header.Set("X-Content-Type-Options", "nosniff")
		defer func() {
			if value := recover(); value != nil {
				err = fmt.Errorf("panic: %v\n%s", value, debug.Stack())
			}
		}()
		return next(c)
	}
}
