package server

import (
	"context"
	"fmt"
	"net/http"
	"time"

	"bursar/db"
)

const (
	healthTimeout = 3 * time.Second
	noDatabase    = "the database does not answer"
)

// probe answers 200, or 503 with what check finds wrong.
func probe(books *db.DB, check func(context.Context, *db.DB) string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		ctx, cancel := context.WithTimeout(r.Context(), healthTimeout)
		defer cancel()
		w.Header().Set("Cache-Control", "no-store")
		if trouble := check(ctx, books); trouble != "" {
			http.Error(w, trouble, http.StatusServiceUnavailable)
			return
		}
		fmt.Fprintln(w, "ok")
	}
}

func health(ctx context.Context, books *db.DB) string {
	if books.Pool.Ping(ctx) != nil {
		return noDatabase
	}
	return ""
}

// readiness asks whether this server could write, which a healthy one may not.
func readiness(ctx context.Context, books *db.DB) string {
	var readOnly, rotated bool
	err := books.Pool.QueryRow(ctx, `select current_setting('transaction_read_only')::boolean, sealing_keys > $1 from installation`,
		books.Keys.SealingKeys()).Scan(&readOnly, &rotated)
	switch {
	case err != nil:
		return noDatabase
	case readOnly:
		return "the database takes no writes"
	case rotated:
		return "the keys have been rotated; start this server again"
	default:
		return ""
	}
}
