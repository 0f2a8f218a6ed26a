package web

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"net"
	"net/http"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"bursar/handlers/front"
	"bursar/jobs"
	"bursar/jobs/work"
	"bursar/web/installation"
	"bursar/web/metrics"
)

const (
	headerTimeout = 10 * time.Second
	// Reading and writing allow for the largest upload and export on a slow line.
	readTimeout    = 5 * time.Minute
	writeTimeout   = 10 * time.Minute
	idleTimeout    = 2 * time.Minute
	maxHeaderBytes = 64 << 10

	shutdownGrace = 20 * time.Second
)

// serve answers requests and works jobs until ctx ends. It calls ready once both have started.
func (a *app) serve(ctx context.Context, site *installation.Installation, listener net.Listener, c config, ready func(url string) error) error {
	books, url := site.DB, "http://"+listener.Addr().String()
	if c.certificate != nil {
		listener, url = c.certificate.protect(listener), "https://"+listener.Addr().String()
	}
	c.publicURL = cmp.Or(c.publicURL, url)

	measures := metrics.New(books, a.log)
	handler := front.Front{Log: a.log, Proxies: c.proxies, Secure: c.secure(), Observe: measures.Observe}.Before(a.routes(books, c))
	runner, err := jobs.New(work.Site{DB: books, Log: a.log, DataDir: a.place().Dir, PublicURL: c.publicURL, Webhooks: c.webhooks, Getenv: a.Getenv})
	if err != nil {
		return err
	}

	// Before any job, so that a restored database is known for one before it sends anything.
	a.checkpoint(ctx, books)

	group, ctx := errgroup.WithContext(ctx)
	if c.metrics != "" {
		private, err := bind(ctx, "BURSAR_METRICS_LISTEN", c.metrics)
		if err != nil {
			return err
		}
		a.log.Info("serving metrics", "url", "http://"+private.Addr().String()+"/metrics")
		group.Go(func() error { return a.serveHTTP(ctx, private, measures) })
	}
	group.Go(func() error {
		site.Keep(ctx, a.log)
		return nil
	})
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
