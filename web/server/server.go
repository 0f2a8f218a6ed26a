package server

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"net"
	"net/http"
	"os"
	"time"

	"golang.org/x/sync/errgroup"

	"bursar/handlers/front"
	"bursar/jobs"
	"bursar/web/installation"
)

const (
	headerTimeout = 10 * time.Second
	// readTimeout is for a whole request. The pages give an upload longer, once they know whose it is.
	readTimeout = 30 * time.Second
	// writeTimeout allows for the largest export on a slow line.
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

	runner, err := jobs.New(jobs.Site{DB: books, Log: c.log, DataDir: c.dataDir, PublicURL: c.publicURL, Webhooks: c.webhooks, Getenv: c.getenv})
	if err != nil {
		return err
	}

	host, _ := os.Hostname() // the address alone will do
	health := NewHealth(HealthConfig{DB: books, Log: c.log, DataDir: c.dataDir, Server: host + "/" + listener.Addr().String(), Loops: runner.Loops})
	measures := newMetrics(health)
	handler := front.Front{Log: c.log, Proxies: c.proxies, Secure: c.secure(), Guard: health.Pulse.Guard, Observe: measures.Observe}.Before(c.routes(health))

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
	group.Go(func() error {
		health.Run(ctx)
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
	quiet := newQuietConnections(maxQuiet)
	server := &http.Server{
		Handler:           handler,
		ReadHeaderTimeout: headerTimeout,
		ReadTimeout:       readTimeout,
		WriteTimeout:      writeTimeout,
		IdleTimeout:       idleTimeout,
		MaxHeaderBytes:    maxHeaderBytes,
		ErrorLog:          slog.NewLogLogger(log.Handler(), slog.LevelWarn),
		ConnState:         quiet.track,
	}
	server.RegisterOnShutdown(quiet.close)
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
