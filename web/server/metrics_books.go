package server

import (
	"context"
	"log/slog"
	"strconv"
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"bursar/db"
	"bursar/db/admindb"
	"bursar/db/monitordb"
	"bursar/domain/access"
	"bursar/domain/monitor"
)

const scrapeTimeout = 8 * time.Second

func describe(name, help string, labels ...string) *prometheus.Desc {
	return prometheus.NewDesc("bursar_"+name, help, append([]string{"institution"}, labels...), nil)
}

var (
	measured     = prometheus.NewDesc("bursar_books_measured", "1 if the books could be read for this scrape.", nil, nil)
	inTransit    = describe("in_transit", "Payouts in transit.")
	transitAge   = describe("in_transit_age_seconds", "Age of the payouts in transit.", "percentile")
	stateTime    = describe("payout_state_seconds", "Time spent in a state by the payouts of 7 days.", "state", "percentile")
	ratio        = describe("payout_ratio", "Timeout, return and compensation rates of the payouts of 7 days.", "measure")
	open         = describe("discrepancies_open", "Open discrepancies.")
	openAge      = describe("discrepancy_age_seconds", "Age of the open discrepancies.", "percentile")
	timeToClose  = describe("discrepancy_close_seconds", "Time to close the discrepancies that closed in 7 days.", "percentile")
	backedUp     = describe("backup_success_timestamp_seconds", "When the daily backup, or its proof, last succeeded; 0 if never.", "step")
	behind       = describe("books_behind", "1 while the books may lack the latest work, and nothing is sent.")
	leapt        = describe("clock_leapt", "1 while this server's clock has leapt, and nothing is written.")
	alertsRaised = describe("alerts_open", "Open alerts and notices.", "kind")
)

// booksCollector reads the database at each scrape, so every server gives the same figures.
type booksCollector struct {
	books *db.DB
	pulse *db.Pulse
	log   *slog.Logger
}

// Describe says nothing, which leaves the collector unchecked: its series come and go with the institutions.
func (booksCollector) Describe(chan<- *prometheus.Desc) {}

func (c booksCollector) Collect(out chan<- prometheus.Metric) {
	ctx, cancel := context.WithTimeout(context.Background(), scrapeTimeout)
	defer cancel()
	ctx, release := c.pulse.Guard(ctx)
	defer release()
	err := admindb.EachInstitution(ctx, c.books, func(institution admindb.Institution) error {
		return c.books.Read(ctx, access.System(institution.ID), func(tx *db.Tx) error { return gauges{out, institution.Code}.collect(ctx, tx) })
	})
	if err != nil {
		c.log.Error("the books were not measured", "error", err)
	}
	out <- prometheus.MustNewConstMetric(measured, prometheus.GaugeValue, flag(err == nil))
}

// gauges are those of one institution.
type gauges struct {
	out         chan<- prometheus.Metric
	institution string
}

func (g gauges) collect(ctx context.Context, tx *db.Tx) error {
	m, err := monitordb.Measure(ctx, tx, monitor.Week)
	if err != nil {
		return err
	}
	alerts, err := monitordb.OpenAlerts(ctx, tx)
	if err != nil {
		return err
	}
	g.set(behind, flag(tx.Behind))
	g.set(leapt, flag(!tx.LeaptFrom.IsZero()))
	g.set(inTransit, float64(len(m.InTransit)))
	g.spans(transitAge, m.InTransit)
	g.set(open, float64(len(m.Open)))
	g.spans(openAge, m.Open)
	g.spans(timeToClose, m.Closed)

	week := m.Last(monitor.Week)
	for _, state := range monitor.TransitStates {
		g.spans(stateTime, week.Stays[state], string(state))
	}
	for name, rate := range map[string]monitor.Rate{"timeout": week.Timeouts, "return": week.Returns, "compensation": week.Compensations} {
		if rate.Whole > 0 {
			g.set(ratio, float64(rate.Part)/float64(rate.Whole), name)
		}
	}
	counts := map[monitor.Kind]float64{}
	for _, alert := range alerts {
		counts[alert.Kind]++
	}
	for _, kind := range monitor.Kinds {
		g.set(alertsRaised, counts[kind], string(kind))
	}
	return g.backups(ctx, tx)
}

func (g gauges) backups(ctx context.Context, tx *db.Tx) error {
	state, err := monitordb.BackupState(ctx, tx)
	if err != nil || !state.Scheduled() {
		return err
	}
	g.set(backedUp, float64(max(state.Made.At.Unix(), 0)), "backup")
	g.set(backedUp, float64(max(state.Proved.At.Unix(), 0)), "proof")
	return nil
}

func (g gauges) set(desc *prometheus.Desc, value float64, labels ...string) {
	g.out <- prometheus.MustNewConstMetric(desc, prometheus.GaugeValue, value, append([]string{g.institution}, labels...)...)
}

func (g gauges) spans(desc *prometheus.Desc, spans monitor.Spans, labels ...string) {
	for _, percent := range []int{50, 95, 100} {
		g.set(desc, spans.Percentile(percent).Seconds(), append(labels, strconv.Itoa(percent))...)
	}
}
