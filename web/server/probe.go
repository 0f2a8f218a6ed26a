package server

import (
	"context"
	"fmt"
	"net/http"
	"strings"
	"time"

	"bursar/domain/monitor"
)

const (
	healthTimeout = 3 * time.Second
	noDatabase    = "the database does not answer"
)

// probe answers 200, or 503 with a line for each thing that check finds wrong.
func probe(health *Health, check func(context.Context, *Health) []string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		ctx, cancel := context.WithTimeout(r.Context(), healthTimeout)
		defer cancel()
		w.Header().Set("Cache-Control", "no-store")
		if reasons := check(ctx, health); len(reasons) > 0 {
			http.Error(w, strings.Join(reasons, "\n"), http.StatusServiceUnavailable)
			return
		}
		fmt.Fprintln(w, "ok")
	}
}

func liveness(ctx context.Context, health *Health) []string {
	if health.DB.Pool.Ping(ctx) != nil {
		return []string{noDatabase}
	}
	return nil
}

// readiness asks whether this server can write and does its duties, which a live one may not.
func readiness(ctx context.Context, health *Health) (reasons []string) {
	var readOnly, rotated bool
	err := health.DB.Pool.QueryRow(ctx, `select current_setting('transaction_read_only')::boolean, sealing_keys > $1 from installation`,
		health.DB.Keys.SealingKeys()).Scan(&readOnly, &rotated)
	switch {
	case err != nil:
		reasons = append(reasons, noDatabase)
	case readOnly:
		reasons = append(reasons, "the database takes no writes")
	case rotated:
		reasons = append(reasons, "the keys have been rotated; start this server again")
	}
	for _, kind := range monitor.Troubles {
		if kind != monitor.DatabaseAway && health.Has(kind) { // the database has just been asked
			reasons = append(reasons, kind.Reason().String())
		}
	}
	return reasons
}
