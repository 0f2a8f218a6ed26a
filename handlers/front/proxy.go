package front

import (
	"fmt"
	"net/http"
	"net/netip"
	"slices"
	"strings"
)

// Proxies are the networks whose X-Forwarded-For is believed.
type Proxies []netip.Prefix

// ParseProxies reads addresses and networks with commas between them.
func ParseProxies(text string) (proxies Proxies, err error) {
	for _, entry := range strings.Fields(strings.ReplaceAll(text, ",", " ")) {
		network, err := netip.ParsePrefix(entry)
		if ip, notOne := netip.ParseAddr(entry); notOne == nil {
			network, err = ip.Prefix(ip.BitLen())
		}
		if err != nil {
			return nil, fmt.Errorf("%q is neither an address like 127.0.0.1 nor a network like 10.1.0.0/16", entry)
		}
		proxies = append(proxies, network)
	}
	return proxies, nil
}

// Client returns who sent a request, as host and port: the last hop that is no trusted proxy. Whatever stands
// before that in the header is the client's own claim.
func (p Proxies) Client(r *http.Request) string {
	client, err := netip.ParseAddrPort(r.RemoteAddr)
	if err != nil || !p.trust(client.Addr()) {
		return r.RemoteAddr
	}
	for _, hop := range slices.Backward(strings.Split(strings.Join(r.Header.Values("X-Forwarded-For"), ","), ",")) {
		hop = strings.TrimSpace(hop)
		from, err := netip.ParseAddr(hop)
		if withPort, noPort := netip.ParseAddrPort(hop); noPort == nil {
			from, err = withPort.Addr(), nil
		}
		if err != nil || !p.trust(client.Addr()) {
			break
		}
		client = netip.AddrPortFrom(from.Unmap().WithZone(""), 0)
	}
	return client.String()
}

func (p Proxies) trust(ip netip.Addr) bool {
	return slices.ContainsFunc(p, func(network netip.Prefix) bool { return network.Contains(ip.Unmap()) })
}
