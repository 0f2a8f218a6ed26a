package web

import (
	"cmp"
	"context"
	"fmt"
	"net"
	"net/netip"
	"net/url"
	"strconv"
	"strings"
)

// address is where the server listens, and how others reach it.
type address struct {
	listen    string
	publicURL string // empty: http:// and the address that was bound
}

func (a *app) address() (address, error) {
	at := address{
		listen:    cmp.Or(a.Getenv("BURSAR_LISTEN"), "127.0.0.1:8080"),
		publicURL: strings.TrimRight(a.Getenv("BURSAR_PUBLIC_URL"), "/"),
	}
	_, port, err := net.SplitHostPort(at.listen)
	if _, badPort := strconv.ParseUint(port, 10, 16); err != nil || badPort != nil {
		return at, badInput("BURSAR_LISTEN is %q; write it like 127.0.0.1:8080", at.listen)
	}
	if at.publicURL == "" {
		return at, nil
	}
	public, err := url.Parse(at.publicURL)
	if err != nil || public.Host == "" || (public.Scheme != "http" && public.Scheme != "https") ||
		at.publicURL != public.Scheme+"://"+public.Host {
		return at, badInput("BURSAR_PUBLIC_URL must be only a scheme and a host, like https://bursar.example")
	}
	return at, nil
}

func (at address) bind(ctx context.Context) (net.Listener, error) {
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", at.listen)
	if err != nil {
		return nil, fmt.Errorf("%w; set BURSAR_LISTEN to another address", err)
	}
	return listener, nil
}

// isLoopback reports whether only this machine can reach a listen address.
func isLoopback(listen string) bool {
	host, _, _ := net.SplitHostPort(listen)
	ip, err := netip.ParseAddr(host)
	return host == "localhost" || (err == nil && ip.IsLoopback())
}
