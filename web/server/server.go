// Package server puts the pages, the API and the jobs together, and serves them as the
// environment asks. It opens no database and prints nothing: the commands do.
package server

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

// Serve answers requests and works jobs until ctx ends. It calls ready once both have started.
// Take a checkpoint first, so that a restored database is known for one before it sends anything.
func (c Config) Serve(ctx context.Context, site *installation.Installation, listener net.Listener, ready func(url string) error) error {
	books, url := site.DB, "http://"+listener.Addr().String()
	if c.certificate != nil {
		listener, url = c.certificate.protect(listener), "https://"+listener.Addr().String()
	}
	c.publicURL = cmp.Or(c.publicURL, url)

	measures := metrics.New(books, c.log)
	handler := front.Front{Log: c.log, Proxies: c.proxies, Secure: c.secure(), Observe: measures.Observe}.Before(c.routes(books))
	runner, err := jobs.New(work.Site{DB: books, Log: c.log, DataDir: c.dataDir, PublicURL: c.publicURL, Webhooks: c.webhooks, Getenv: c.getenv})
	if err != nil {
		return err
	}

	group, ctx := errgroup.WithContext(ctx)
	if c.metrics != "" {
		private, err := Bind(ctx, "BURSAR_METRICS_LISTEN", c.metrics)
		if err != nil {
			return err
		}
		c.log.Info("serving metrics", "url", "http://"+private.Addr().String()+"/metrics")
		group.Go(func() error { return HTTP(ctx, c.log, private, measures) })
	}
	group.Go(func() error {
		site.Keep(ctx, c.log)
		return nil
	})
	group.Go(func() error { return runner.Run(ctx) })
	select {
	case <-ctx.Done():
	case <-runner.Started():
		group.Go(func() error { return HTTP(ctx, c.log, listener, handler) })
		group.Go(func() error { return ready(url) })
	}
	return group.Wait()
}

// HTTP serves until ctx ends, and then lets the requests in hand finish. Simulators are served by it too.
func HTTP(ctx context.Context, log *slog.Logger, listener net.Listener, handler http.Handler) error {
	silent := silentConnections{}
	server := &http.Server{
		Handler:           handler,
		ReadHeaderTimeout: headerTimeout,
		ReadTimeout:       readTimeout,
		WriteTimeout:      writeTimeout,
		IdleTimeout:       idleTimeout,
		MaxHeaderBytes:    maxHeaderBytes,
		ErrorLog:          slog.NewLogLogger(log.Handler(), slog.LevelWarn),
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
		log.Warn("requests were cut short by the shutdown")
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
