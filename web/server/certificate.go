package server

import (
	"crypto/tls"
	"fmt"
	"log/slog"
	"net"
	"os"
	"sync"
	"time"
)

// certificate is the server's, read again whenever its files change, so that a renewal needs no restart.
type certificate struct {
	certFile, keyFile string
	log               *slog.Logger

	mu      sync.Mutex
	current tls.Certificate
	written [2]time.Time
}

// loadCertificate returns nil if the variables ask for no TLS.
func loadCertificate(getenv func(string) string, log *slog.Logger) (*certificate, error) {
	c := &certificate{certFile: getenv("BURSAR_TLS_CERT"), keyFile: getenv("BURSAR_TLS_KEY"), log: log}
	if c.certFile == "" && c.keyFile == "" {
		return nil, nil
	}
	if err := c.read(); err != nil {
		return nil, fmt.Errorf("BURSAR_TLS_CERT and BURSAR_TLS_KEY must name a PEM certificate and its key: %w", err)
	}
	return c, nil
}

func (c *certificate) read() error {
	c.written = c.lastWritten()
	pair, err := tls.LoadX509KeyPair(c.certFile, c.keyFile)
	if err != nil {
		return err
	}
	c.current = pair
	return nil
}

func (c *certificate) lastWritten() (times [2]time.Time) {
	for i, path := range []string{c.certFile, c.keyFile} {
		if info, err := os.Stat(path); err == nil {
			times[i] = info.ModTime()
		}
	}
	return times
}

func (c *certificate) get(*tls.ClientHelloInfo) (*tls.Certificate, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.lastWritten() != c.written {
		if err := c.read(); err != nil {
			c.log.Warn("the new certificate cannot be read, so the old one stays", "error", err)
		}
	}
	return new(c.current), nil
}

func (c *certificate) protect(listener net.Listener) net.Listener {
	return tls.NewListener(listener, &tls.Config{MinVersion: tls.VersionTLS12, GetCertificate: c.get})
}
