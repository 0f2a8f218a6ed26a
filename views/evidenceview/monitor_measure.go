package evidenceview

import (
	"time"

	"github.com/a-h/templ"

	"bursar/domain/calendar"
	"bursar/domain/monitor"
	"bursar/domain/phrase"
	"bursar/views/ui"
)

func rate(label phrase.Text, r monitor.Rate) ui.Fact {
	if r.Whole == 0 {
		return ui.Text(label, "–")
	}
	return ui.Message(label, phrase.Say("{0}%", r.Percent())).Note(phrase.Say("{0} out of {1}", r.Part, r.Whole))
}

func percentile(label phrase.Text, spans monitor.Spans, percent int) ui.Fact {
	switch span := spans.Percentile(percent); {
	case len(spans) == 0:
		return ui.Text(label, "–")
	case span < time.Minute:
		return ui.Message(label, phrase.Say("{0|second|seconds}", int(span/time.Second)))
	default:
		return ui.Age(label, span)
	}
}

// spread is a histogram with its landmarks.
func spread(title phrase.Text, spans monitor.Spans) templ.Component {
	var bars []ui.Fact
	if len(spans) > 0 {
		for _, band := range spans.Bands() {
			bars = append(bars, ui.Count(band.Label, band.Count))
		}
	}
	return templ.Join(ui.BarChart(title, bars...), ui.InlineFacts(
		percentile("Median", spans, 50), percentile("95th percentile", spans, 95), percentile("Longest", spans, 100)))
}

// daily charts a rate by the day on which the payouts were entered. A day with no such payout has no bar.
func daily(title phrase.Text, m monitor.Measures, zone *time.Location, pick func(monitor.Payouts) monitor.Rate) templ.Component {
	var bars []ui.Fact
	for day := calendar.Of(m.Now.Add(-monitor.Month), zone); day <= calendar.Of(m.Now, zone); day++ {
		if r := pick(monitor.Sum(m.Courses, day.Start(zone), (day + 1).Start(zone))); r.Whole > 0 {
			bars = append(bars, ui.Count("", r.Percent()).Named(phrase.Literal(day.Start(zone).Format("01-02"))))
		}
	}
	return ui.BarChart(title, bars...)
}

func timeouts(p monitor.Payouts) monitor.Rate      { return p.Timeouts }
func returns(p monitor.Payouts) monitor.Rate       { return p.Returns }
func compensations(p monitor.Payouts) monitor.Rate { return p.Compensations }
