package site

import (
	"fmt"
	"net/netip"
	"net/url"
	"slices"
	"strings"

	"bursar/domain/fault"
)

// The variables that hold allow-lists. They belong to the server, so that nobody can widen them from a browser.
const (
	WebhookAllowVariable = "BURSAR_WEBHOOK_ALLOW"
	LinkAllowVariable    = "BURSAR_LINK_ALLOW" // Farm channels and the bill exchange
)

// AllowList says which addresses staff may enter. The zero value allows nowhere.
type AllowList struct {
	Variable string

	origins []string
	// networks are those that are not public, and may be dialled nonetheless.
	networks []netip.Prefix
}

// ParseAllowList reads origins and networks with commas between them:
// "https://shop.example, 10.1.0.0/16, http://10.2.0.7:8080".
func ParseAllowList(variable, text string) (AllowList, error) {
	list := AllowList{Variable: variable}
	for _, entry := range strings.Fields(strings.ReplaceAll(text, ",", " ")) {
		if network, err := netip.ParsePrefix(entry); err == nil {
			list.networks = append(list.networks, network)
			continue
		}
		address, ok := parseAddress(entry)
		if !ok || strings.Trim(address.Path, "/") != "" || strings.Contains(entry, "*") {
			return AllowList{}, fmt.Errorf("%s must list origins like https://shop.example and networks like 10.1.0.0/16", variable)
		}
		list.origins = append(list.origins, origin(address))
		if ip, err := netip.ParseAddr(address.Hostname()); err == nil {
			list.networks = append(list.networks, netip.PrefixFrom(ip, ip.BitLen()))
		}
	}
	return list, nil
}

// parseAddress refuses a password and a query: an address is shown in reviews and logs, so it must hold no secret.
func parseAddress(text string) (*url.URL, bool) {
	address, err := url.Parse(text)
	return address, err == nil && (address.Scheme == "http" || address.Scheme == "https") && address.Hostname() != "" &&
		address.User == nil && !strings.ContainsAny(text, "?# \\")
}

func origin(address *url.URL) string {
	host := strings.TrimSuffix(strings.ToLower(address.Host), map[string]string{"http": ":80", "https": ":443"}[address.Scheme])
	return address.Scheme + "://" + host
}

// Origins lists where an address may point.
func (l AllowList) Origins() []string { return l.origins }

// Check refuses an address whose scheme, host and port are not listed.
func (l AllowList) Check(text string) error {
	address, ok := parseAddress(text)
	if !ok {
		return fault.Invalid("invalid_address", "Write an address like https://shop.example/hooks, with no password and no query.")
	}
	if !slices.Contains(l.origins, origin(address)) {
		return fault.Invalid("address_not_allowed", "{0} is not on this server’s allow-list, {1}.", origin(address), l.Variable)
	}
	return nil
}

// Ranges that netip counts as global, but that stay inside a site or lead back into IPv4.
var innerNetworks = []netip.Prefix{
	netip.MustParsePrefix("0.0.0.0/8"), netip.MustParsePrefix("100.64.0.0/10"), netip.MustParsePrefix("192.0.0.0/24"),
	netip.MustParsePrefix("198.18.0.0/15"), netip.MustParsePrefix("64:ff9b::/32"), netip.MustParsePrefix("2002::/16"),
}

// CheckIP refuses an IP address that is neither public nor listed. It is asked as the connection is made, so
// a listed name cannot be pointed at the server itself or at its neighbours.
func (l AllowList) CheckIP(ip netip.Addr) error {
	ip = ip.Unmap().WithZone("")
	holds := func(network netip.Prefix) bool { return network.Contains(ip) }
	public := ip.IsGlobalUnicast() && !ip.IsPrivate() && !slices.ContainsFunc(innerNetworks, holds)
	if public || slices.ContainsFunc(l.networks, holds) {
		return nil
	}
	return fault.Invalid("address_not_allowed", "{0} is not on this server’s allow-list, {1}.", ip, l.Variable)
}
