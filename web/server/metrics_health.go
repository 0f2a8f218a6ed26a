package server

import (
	"github.com/prometheus/client_golang/prometheus"

	"bursar/domain/monitor"
)

var (
	trouble      = prometheus.NewDesc("bursar_trouble", "1 while this server has the trouble, and so is not ready.", []string{"kind"}, nil)
	loopSuccess  = prometheus.NewDesc("bursar_loop_last_success_timestamp_seconds", "When a loop last ended well on this server, or 0.", []string{"loop"}, nil)
	loopFailures = prometheus.NewDesc("bursar_loop_failures", "Runs of a loop that have failed in a row on this server.", []string{"loop"}, nil)
)

// healthCollector needs no database.
type healthCollector struct{ health *Health }

func (c healthCollector) Describe(out chan<- *prometheus.Desc) { prometheus.DescribeByCollect(c, out) }

func (c healthCollector) Collect(out chan<- prometheus.Metric) {
	for _, kind := range monitor.Troubles {
		out <- prometheus.MustNewConstMetric(trouble, prometheus.GaugeValue, flag(c.health.Has(kind)), string(kind))
	}
	for _, loop := range c.health.Loops() {
		out <- prometheus.MustNewConstMetric(loopSuccess, prometheus.GaugeValue, float64(max(loop.Succeeded.Unix(), 0)), loop.Name)
		out <- prometheus.MustNewConstMetric(loopFailures, prometheus.GaugeValue, float64(loop.Failures), loop.Name)
	}
}

func flag(set bool) float64 {
	if set {
		return 1
	}
	return 0
}
