package server

import (
	"github.com/prometheus/client_golang/prometheus"

	"bursar/domain/monitor"
)

var (
	trouble       = prometheus.NewDesc("bursar_trouble", "1 while this server has the trouble, and so is not ready.", []string{"kind"}, nil)
	sweepSuccess  = prometheus.NewDesc("bursar_sweep_last_success_timestamp_seconds", "When a sweep last ended well on this server, or 0.", []string{"sweep"}, nil)
	sweepFailures = prometheus.NewDesc("bursar_sweep_failures", "Runs of a sweep that have failed in a row on this server.", []string{"sweep"}, nil)
)

// healthCollector needs no database.
type healthCollector struct{ health *Health }

func (c healthCollector) Describe(out chan<- *prometheus.Desc) { prometheus.DescribeByCollect(c, out) }

func (c healthCollector) Collect(out chan<- prometheus.Metric) {
	for _, kind := range monitor.Troubles {
		out <- prometheus.MustNewConstMetric(trouble, prometheus.GaugeValue, flag(c.health.Has(kind)), string(kind))
	}
	for _, sweep := range c.health.Sweeps() {
		out <- prometheus.MustNewConstMetric(sweepSuccess, prometheus.GaugeValue, float64(max(sweep.Succeeded.Unix(), 0)), sweep.Name)
		out <- prometheus.MustNewConstMetric(sweepFailures, prometheus.GaugeValue, float64(sweep.Failures), sweep.Name)
	}
}

func flag(set bool) float64 {
	if set {
		return 1
	}
	return 0
}
