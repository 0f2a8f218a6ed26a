package web

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"bursar/db"
	"bursar/jobs"
	"bursar/jobs/work"
)

const (
	headerTimeout = 10 * time.Second
	// Reading and writing allow for the largest upload and export on a slow line.
	readTimeout    = 5 * time.Minute
	writeTimeout   = 10 * time.Minute
	idleTimeout    = 2 * time.Minute
	maxHeaderBytes = 64 << 10

	shutdownGrace = 20 * time.Second
	healthTimeout = 3 * time.Second
)

// serve answers requests and works jobs until ctx ends. It calls ready once both have started.
func (a *app) serve(ctx context.Context, books *db.DB, listener net.Listener, publicURL string, ready func(url string) error) error {
	url := "http://" + listener.Addr().String()
	publicURL = cmp.Or(publicURL, url)

	handler, err := a.routes(books, publicURL)
	if err != nil {
		return err
	}
	runner, err := jobs.New(work.Site{DB: books, Log: a.log, DataDir: a.place().Dir, PublicURL: publicURL, Getenv: a.Getenv})
	if err != nil {
		return err
	}

	// Before any job, so that a restored database is known for one before it sends anything.
	a.checkpoint(ctx, books)

	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() error { return runner.Run(ctx) })
	select {
	case <-ctx.Done():
	case <-runner.Started():
		group.Go(func() error { return a.serveHTTP(ctx, listener, handler) })
		group.Go(func() error { return ready(url) })
	}
	return group.Wait()
}

// serveHTTP serves until ctx ends, and then lets the requests in hand finish. Simulators are served by it too.
func (a *app) serveHTTP(ctx context.Context, listener net.Listener, handler http.Handler) error {
	silent := silentConnections{}
	server := &http.Server{
		Handler:           handler,
		ReadHeaderTimeout: headerTimeout,
		ReadTimeout:       readTimeout,
		WriteTimeout:      writeTimeout,
		IdleTimeout:       idleTimeout,
		MaxHeaderBytes:    maxHeaderBytes,
		ErrorLog:          slog.NewLogLogger(a.log.Handler(), slog.LevelWarn),
		ConnState:         silent.track,
	}
	server.RegisterOnShutdown(silent.close)
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(listener) }()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
	}
	grace, cancel := context.WithTimeout(context.WithoutCancel(ctx), shutdownGrace)
	defer cancel()
	err := server.Shutdown(grace)
	if errors.Is(err, context.DeadlineExceeded) {
		a.log.Warn("requests were cut short by the shutdown")
		return server.Close()
	}
	return err
}

// silentConnections are those that have sent nothing yet. Browsers open them ahead of need, and
// http.Server.Shutdown would wait five seconds for each to speak.
type silentConnections struct{ open sync.Map }

func (s *silentConnections) track(conn net.Conn, state http.ConnState) {
	if state == http.StateNew {
		s.open.Store(conn, conn)
	} else {
		s.open.Delete(conn)
	}
}

func (s *silentConnections) close() {
	for conn := range s.open.Range {
		_ = conn.(net.Conn).Close()
	}
}

// health answers 200 while the database does.
func health(books *db.DB) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		ctx, cancel := context.WithTimeout(r.Context(), healthTimeout)
		defer cancel()
		w.Header().Set("Cache-Control", "no-store")
		if books.Pool.Ping(ctx) != nil {
			http.Error(w, "the database does not answer", http.StatusServiceUnavailable)
			return
		}
		fmt.Fprintln(w, "ok")
	}
}
