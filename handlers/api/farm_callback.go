package api

import (
	"crypto/subtle"
	"encoding/json"
	"io"
	"log/slog"
	"net/http"
	"strings"

	"golang.org/x/time/rate"

	"bursar/db"
	"bursar/db/payoutdb"
	"bursar/domain/access"
	"bursar/domain/payout"
)

// FarmCallbackPattern is the route, whose last part is a secret: keep it out of logs.
const FarmCallbackPattern = "POST /callbacks/farm/{channel}/{secret}"

const (
	maxCallbackBytes = 1 << 20
	maxKeptBytes     = 16 << 10
	// maxPerSecond is a limit of their own, since callbacks are unsigned.
	maxPerSecond = 200
)

// FarmCallback answers FarmCallbackPattern.
func FarmCallback(books *db.DB, log *slog.Logger) http.HandlerFunc {
	limiter := rate.NewLimiter(maxPerSecond, maxPerSecond)
	return func(w http.ResponseWriter, r *http.Request) {
		channel, secret := r.PathValue("channel"), r.PathValue("secret")
		if subtle.ConstantTimeCompare([]byte(secret), []byte(payout.CallbackSecret(books.Keys, channel))) != 1 {
			http.NotFound(w, r)
			return
		}
		if !limiter.Allow() {
			http.Error(w, "too many callbacks", http.StatusTooManyRequests)
			return
		}
		body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, maxCallbackBytes))
		if err != nil {
			http.Error(w, "the body is cut off, or over 1 MiB", http.StatusRequestEntityTooLarge)
			return
		}
		kept := payout.Storable(strings.ReplaceAll(string(body), secret, "[secret]"), maxKeptBytes)
		err = books.Write(r.Context(), access.System(0), func(tx *db.Tx) error {
			return payoutdb.HandleCallback(r.Context(), tx, channel, taskID(body), kept)
		})
		if err != nil {
			log.WarnContext(r.Context(), "a callback was dropped", "channel", channel, "error", err)
			http.Error(w, "not now", http.StatusServiceUnavailable)
			return
		}
		w.Header().Set("Content-Type", "application/json")
		_, _ = io.WriteString(w, `{"ok":true}`)
	}
}

// taskID returns the task that a callback names, or "". Nothing else in it is read.
func taskID(body []byte) string {
	var named struct {
		ID   string `json:"task_id"`
		Task struct {
			ID string `json:"task_id"`
		} `json:"task"`
	}
	_ = json.Unmarshal(body, &named) // a field of another type leaves the rest readable
	for _, id := range []string{named.ID, named.Task.ID} {
		if payout.IsTaskID(id) {
			return id
		}
	}
	return ""
}
