package evidenceview

import (
	"github.com/a-h/templ"

	"bursar/domain/access"
	"bursar/domain/monitor"
	"bursar/domain/phrase"
	"bursar/views/ui"
)

// The pages' paths.
const (
	MeasuresPath   = "/monitoring"
	AlertsPath     = "/alerts"
	ClearedPath    = AlertsPath + "/cleared"
	ThresholdsPath = AlertsPath + "/thresholds"
)

// MonitorTabs links the pages of alerts.
func MonitorTabs() templ.Component {
	return ui.Tabs(ui.Tab{Label: "Open alerts", Href: AlertsPath}, ui.Tab{Label: "Cleared alerts", Href: ClearedPath},
		ui.Tab{Label: "Thresholds", Href: ThresholdsPath})
}

// Alerts is the table of open or of cleared alerts. Most of their links lead into the books.
func Alerts(reader access.Actor, cleared bool) ui.Table[monitor.Alert] {
	return ui.Table[monitor.Alert]{
		Title: "Alerts", Empty: "No alert matches. Bursar looks every minute.",
		Columns: func(a monitor.Alert) []ui.Fact {
			tone, end := ui.Bad, ui.Time("Cleared at", a.RaisedAt)
			switch {
			case a.ClearedAt != nil:
				tone, end = ui.Plain, ui.Time("Cleared at", *a.ClearedAt)
			case a.Kind.IsNotice():
				tone = ui.Warn
			}
			if !reader.May(access.ReadBooks) && a.Link != monitor.DashboardPath {
				a.Link = ""
			}
			return []ui.Fact{
				ui.State("Alert", a.Kind.Label(), tone), ui.Message("What was found", a.Message).Link(a.Link),
				ui.Time("Raised at", a.RaisedAt), end.If(cleared),
			}
		},
	}
}

func thresholdFacts(chosen monitor.Thresholds) (facts []ui.Fact) {
	for _, threshold := range monitor.AllThresholds {
		fact := ui.Count(threshold.Label, chosen.Of(threshold))
		if chosen.Of(threshold) != threshold.Default {
			fact = fact.Note(phrase.Say("By default {0}", threshold.Default))
		}
		facts = append(facts, fact)
	}
	return facts
}
