package site

import (
	"net/netip"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestTheAllowList(t *testing.T) {
	list, err := ParseAllowList(WebhookAllowVariable, "https://Shop.example/, 10.1.0.0/16,http://10.2.0.7:8080")
	require.NoError(t, err)
	for address, allowed := range map[string]bool{
		"https://shop.example/hooks": true, "https://SHOP.example:443": true, "http://10.2.0.7:8080/a": true,
		"http://shop.example/hooks": false, "https://shop.example:8443/": false, "https://shop.example.other.example/": false,
		"https://shop.example@other.example/": false, "https://user:word@shop.example/": false, "https://shop.example/?token=1": false,
		"http://10.2.0.7/": false, "http://10.1.0.1/": false, "file:///tmp/a": false, "shop.example": false, "": false,
	} {
		assert.Equal(t, allowed, list.Check(address) == nil, address)
		assert.Error(t, AllowList{}.Check(address), address)
	}
	for ip, allowed := range map[string]bool{
		"203.0.113.9": true, "10.1.2.3": true, "::ffff:10.1.2.3": true, "10.2.0.7": true,
		"10.2.0.8": false, "127.0.0.1": false, "::1": false, "::ffff:127.0.0.1": false, "0.0.0.0": false,
		"169.254.1.1": false, "100.64.0.1": false, "fd00::1": false, "fe80::1%eth0": false, "64:ff9b::a00:1": false,
	} {
		assert.Equal(t, allowed, list.CheckIP(netip.MustParseAddr(ip)) == nil, ip)
	}
	for _, bad := range []string{"shop.example", "https://*.example", "https://shop.example/hooks", "10.0.0.0/40"} {
		_, err := ParseAllowList(WebhookAllowVariable, bad)
		assert.ErrorContains(t, err, WebhookAllowVariable, bad)
	}
}
