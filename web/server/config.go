package server

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/netip"
	"net/url"
	"strconv"
	"strings"

	"bursar/domain/site"
	"bursar/handlers/front"
	"bursar/handlers/page"
)

const (
	defaultMaxRequests = 512
	maxMaxRequests     = 100_000
)

// Config is what the variables ask of a server.
type Config struct {
	Listen      string
	publicURL   string       // empty: the address that was bound
	metrics     string       // where to serve them, if anywhere
	certificate *certificate // nil: plain HTTP
	proxies     front.Proxies
	maxRequests int
	webhooks    site.AllowList
	links       site.AllowList
	// MorePages adds the demo's tour. It is nil on a real site.
	MorePages func(*page.Router)

	getenv  func(string) string
	log     *slog.Logger
	dataDir string
}

// Configure reads the variables. Its error names the one that is wrong.
func Configure(getenv func(string) string, log *slog.Logger, dataDir string) (c Config, err error) {
	c.getenv, c.log, c.dataDir = getenv, log, dataDir
	c.Listen, c.metrics = cmp.Or(c.getenv("BURSAR_LISTEN"), "127.0.0.1:8080"), c.getenv("BURSAR_METRICS_LISTEN")
	c.publicURL = strings.TrimRight(c.getenv("BURSAR_PUBLIC_URL"), "/")
	switch {
	case !isListenAddress(c.Listen):
		return c, fmt.Errorf("BURSAR_LISTEN is %q; write it like 127.0.0.1:8080", c.Listen)
	case c.metrics != "" && !isListenAddress(c.metrics):
		return c, fmt.Errorf("BURSAR_METRICS_LISTEN is %q; write it like 127.0.0.1:9464", c.metrics)
	case c.publicURL != "" && !isOrigin(c.publicURL):
		return c, errors.New("BURSAR_PUBLIC_URL must be only a scheme and a host, like https://bursar.example")
	}
	c.maxRequests, err = strconv.Atoi(cmp.Or(c.getenv("BURSAR_MAX_REQUESTS"), strconv.Itoa(defaultMaxRequests)))
	if err != nil || c.maxRequests < 1 || c.maxRequests > maxMaxRequests {
		return c, fmt.Errorf("BURSAR_MAX_REQUESTS must be a number from 1 to %d", maxMaxRequests)
	}
	if c.webhooks, err = site.ParseAllowList(site.WebhookAllowVariable, c.getenv(site.WebhookAllowVariable)); err != nil {
		return c, err
	}
	if c.links, err = site.ParseAllowList(site.LinkAllowVariable, c.getenv(site.LinkAllowVariable)); err != nil {
		return c, err
	}
	if c.proxies, err = front.ParseProxies(c.getenv("BURSAR_TRUSTED_PROXIES")); err != nil {
		return c, fmt.Errorf("BURSAR_TRUSTED_PROXIES: %w", err)
	}
	if len(c.proxies) > 0 && c.publicURL == "" {
		return c, errors.New("BURSAR_TRUSTED_PROXIES needs BURSAR_PUBLIC_URL, the proxy's address, which says whether cookies are secure")
	}
	if c.certificate, err = loadCertificate(getenv, log); err != nil {
		return c, err
	}
	if c.certificate != nil && strings.HasPrefix(c.publicURL, "http://") {
		return c, errors.New("with BURSAR_TLS_CERT, BURSAR_PUBLIC_URL must start with https://")
	}
	return c, nil
}

func isListenAddress(text string) bool {
	_, port, err := net.SplitHostPort(text)
	_, badPort := strconv.ParseUint(port, 10, 16)
	return err == nil && badPort == nil
}

func isOrigin(text string) bool {
	public, err := url.Parse(text)
	return err == nil && public.Host != "" && (public.Scheme == "http" || public.Scheme == "https") && text == public.Scheme+"://"+public.Host
}

func (c Config) secure() bool { return strings.HasPrefix(c.publicURL, "https://") }

// Bind listens on an address that came from a variable.
func Bind(ctx context.Context, variable, address string) (net.Listener, error) {
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", address)
	if err != nil {
		return nil, fmt.Errorf("%w; set %s to another address", err, variable)
	}
	return listener, nil
}

// IsLoopback reports whether only this machine can reach a listen address.
func IsLoopback(listen string) bool {
	host, _, _ := net.SplitHostPort(listen)
	ip, err := netip.ParseAddr(host)
	return host == "localhost" || (err == nil && ip.IsLoopback())
}
