package web

import (
	"net/http"

	"bursar/db"
)

// routes is everything that the server answers.
func (a *app) routes(books *db.DB, publicURL string) (http.Handler, error) {
	mux := http.NewServeMux()
	mux.Handle("GET /healthz", health(books))
	return mux, nil
}
