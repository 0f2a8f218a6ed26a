package server

import (
	"net/http"
	"strconv"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promhttp"
)

// metrics is one server's registry. It is an http.Handler.
type metrics struct {
	http.Handler
	requests *prometheus.HistogramVec
}

// newMetrics returns the metrics of a server.
func newMetrics(server *Health) *metrics {
	requests := prometheus.NewHistogramVec(prometheus.HistogramOpts{
		Name: "bursar_request_duration_seconds", Help: "Time to answer a request.", Buckets: []float64{.01, .05, .25, 1, 5, 30},
	}, []string{"route", "status"})
	connections := prometheus.NewGaugeFunc(prometheus.GaugeOpts{
		Name: "bursar_database_connections_in_use", Help: "Connections of the pool that are in use.",
	}, func() float64 { return float64(server.DB.Pool.Stat().AcquiredConns()) })

	registry := prometheus.NewRegistry()
	registry.MustRegister(requests, connections, healthCollector{server}, booksCollector{server.DB, server.Pulse, server.Log},
		collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	mux := http.NewServeMux()
	mux.Handle("GET /metrics", promhttp.HandlerFor(registry, promhttp.HandlerOpts{MaxRequestsInFlight: 2}))
	return &metrics{Handler: mux, requests: requests}
}

// Observe counts an answer.
func (m *metrics) Observe(route string, status int, took time.Duration) {
	m.requests.WithLabelValues(route, strconv.Itoa(status)).Observe(took.Seconds())
}
