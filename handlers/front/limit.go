package front

import (
	"log/slog"
	"net/http"
	"time"

	"golang.org/x/time/rate"

	"bursar/domain/fault"
	"bursar/views/i18n"
)

// overloaded is the route of a request that was turned away.
const overloaded = "overloaded"

// ErrOverloaded is the refusal of a request past the limit.
var ErrOverloaded = fault.Unavailable("busy", "The server has too much in hand. Nothing was changed; try again in a moment.")

// Limit lets next have only so many requests in hand. Others go to refuse at once, since a queue would only
// grow until all in it had timed out.
func Limit(most int, log *slog.Logger, next http.Handler, refuse http.HandlerFunc) http.Handler {
	inHand, warning := make(chan struct{}, most), &rate.Sometimes{Interval: time.Minute}
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		select {
		case inHand <- struct{}{}:
			defer func() { <-inHand }()
			next.ServeHTTP(w, r)
		default:
			warning.Do(func() { log.Warn("requests are being turned away", "limit", most) })
			Describe(r.Context(), overloaded, "")
			w.Header().Set("Retry-After", "1")
			w.Header().Set("Cache-Control", "no-store")
			refuse(w, r)
		}
	})
}

// SayOverloaded refuses in plain words, without the database that a page would need.
func SayOverloaded(w http.ResponseWriter, r *http.Request) {
	ctx := i18n.With(r.Context(), i18n.Match(r.Header.Get("Accept-Language")))
	http.Error(w, i18n.Say(ctx, ErrOverloaded.Message), http.StatusServiceUnavailable)
}
