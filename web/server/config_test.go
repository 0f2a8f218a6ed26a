package server

import (
	"log/slog"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func configure(t *testing.T, variables map[string]string) (Config, error) {
	t.Helper()
	return Configure(func(name string) string { return variables[name] }, slog.New(slog.DiscardHandler), t.TempDir())
}

func TestByDefaultOnlyThisMachineIsServed(t *testing.T) {
	t.Parallel()
	config, err := configure(t, nil)
	require.NoError(t, err)
	assert.True(t, IsLoopback(config.Listen))
	assert.False(t, IsLoopback(":8080"))
	assert.Empty(t, config.metrics)
}

func TestABadVariableIsNamed(t *testing.T) {
	t.Parallel()
	for name, value := range map[string]string{
		"BURSAR_LISTEN": "127.0.0.1:99999", "BURSAR_METRICS_LISTEN": "9464", "BURSAR_PUBLIC_URL": "https://bursar.example/books",
		"BURSAR_MAX_REQUESTS": "0", "BURSAR_TLS_KEY": "none.pem", "BURSAR_WEBHOOK_ALLOW": "*", "BURSAR_LINK_ALLOW": "farm.example",
		"BURSAR_TRUSTED_PROXIES": "127.0.0.1", // without a public address
	} {
		_, err := configure(t, map[string]string{name: value})
		assert.ErrorContains(t, err, name)
	}
}
