// Package front stands before every handler. It finds the client's address, limits
// the requests in progress, and gives each an id and a line in the log.
package front

import (
	"cmp"
	"context"
	"crypto/rand"
	"log/slog"
	"net/http"
	"time"
)

const (
	idHeader = "X-Request-Id"
	slow     = time.Second
)

// Front is what is done for every request.
type Front struct {
	Log     *slog.Logger
	Proxies Proxies
	// Secure says that browsers come by HTTPS, and should by nothing else.
	Secure bool
	// Guard gives a request the context that ends if the database freezes.
	Guard func(context.Context) (_ context.Context, release func())
	// Observe is told of each answer.
	Observe func(route string, status int, took time.Duration)
}

// exchange is a request's answer, with what is learnt on the way to it.
type exchange struct {
	http.ResponseWriter
	status       int
	route, actor string
	outage       error
	// A session that cannot be saved answers 503 ahead of its page, which must not be appended to that.
	answered, superseded bool
}

func (e *exchange) WriteHeader(status int) {
	if e.superseded = e.answered; e.superseded {
		return
	}
	e.status, e.answered = status, true
	e.ResponseWriter.WriteHeader(status)
}

func (e *exchange) Write(body []byte) (int, error) {
	if e.superseded {
		return len(body), nil
	}
	return e.ResponseWriter.Write(body)
}

// Unwrap serves http.ResponseController.
func (e *exchange) Unwrap() http.ResponseWriter { return e.ResponseWriter }

type exchangeKey struct{}

// Before returns the mux with the front before it.
func (f Front) Before(mux *http.ServeMux) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		started, id, e := time.Now(), RequestID(w.Header()), &exchange{ResponseWriter: w, status: http.StatusOK}
		ctx, release := f.Guard(r.Context())
		defer release()
		r = r.WithContext(context.WithValue(ctx, exchangeKey{}, e))
		r.RemoteAddr = f.Proxies.Client(r)
		if f.Secure {
			w.Header().Set("Strict-Transport-Security", "max-age=31536000")
		}
		mux.ServeHTTP(e, r)

		// The route and never the URL, which may hold a prisoner's name or the callbacks' secret.
		route, took := cmp.Or(e.route, r.Pattern), time.Since(started)
		f.Observe(route, e.status, took)
		level := slog.LevelDebug
		if took >= slow || (e.status >= http.StatusBadRequest && e.route != overloaded) {
			level = slog.LevelInfo
		}
		attrs := []slog.Attr{
			slog.String("request", id), slog.String("method", r.Method), slog.String("route", route), slog.Int("status", e.status),
			slog.Int64("ms", took.Milliseconds()), slog.String("actor", e.actor), slog.String("client", r.RemoteAddr),
		}
		if e.outage != nil {
			attrs = append(attrs, slog.Any("error", e.outage))
		}
		f.Log.LogAttrs(r.Context(), level, "request", attrs...)
	})
}

// RequestID returns the id in an answer's header, and first makes it if need be. One that the client sent is never used.
func RequestID(header http.Header) string {
	if header.Get(idHeader) == "" {
		header.Set(idHeader, rand.Text()[:12])
	}
	return header.Get(idHeader)
}

// Describe gives the log a request's route, as a pattern, and its actor.
func Describe(ctx context.Context, route, actor string) {
	if e, ok := ctx.Value(exchangeKey{}).(*exchange); ok {
		e.route, e.actor = route, actor
	}
}
