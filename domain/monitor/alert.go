package monitor

import (
	"slices"
	"time"

	"bursar/domain/phrase"
)

// Kind is what an alert is about.
type Kind string

// The kinds. The last three are notices: patterns that may well be innocent.
const (
	LongInTransit    Kind = "long_in_transit"
	ManyTimeouts     Kind = "timeout_rate"
	ManyReturns      Kind = "return_rate"
	FewCompensations Kind = "compensation_rate"
	OldDiscrepancy   Kind = "old_discrepancy"
	DeadLetter       Kind = "dead_letter"
	PausedChannel    Kind = "paused_channel"
	OverdueStatement Kind = "overdue_statement"
	DaysUnclosed     Kind = "unclosed_days"
	FailingWebhook   Kind = "failing_webhook"
	FailingWork      Kind = "failing_job"
	BooksBehind      Kind = "books_behind"
	DiskFull         Kind = "disk_full"
	DatabaseFull     Kind = "database_full"
	DatabaseAway     Kind = "database_away"
	NoCheckpoints    Kind = "no_checkpoints"
	HistoryUnchecked Kind = "history_unchecked"
	BackupAtRisk     Kind = "backup_at_risk"
	BackupFailing    Kind = "backup_failing"
	OnePayer         Kind = "one_payer"
	ManyPayers       Kind = "many_payers"
	OnePayee         Kind = "one_payee"
)

// Notices are the kinds that name people, and so are for readers of the books alone.
var Notices = []Kind{OnePayer, ManyPayers, OnePayee}

// Kinds lists every kind.
var Kinds = append([]Kind{
	LongInTransit, ManyTimeouts, ManyReturns, FewCompensations, OldDiscrepancy, DeadLetter, PausedChannel,
	OverdueStatement, DaysUnclosed, FailingWebhook, FailingWork,
	BooksBehind, DiskFull, DatabaseFull, DatabaseAway, NoCheckpoints, HistoryUnchecked,
	BackupAtRisk, BackupFailing,
}, Notices...)

var kindLabels = map[Kind]phrase.Text{
	LongInTransit: "Long in transit", ManyTimeouts: "Many timeouts", ManyReturns: "Many returns",
	FewCompensations: "Compensation is failing", OldDiscrepancy: "Discrepancy long open", DeadLetter: "Payout given up on",
	PausedChannel: "Channel at a standstill", OverdueStatement: "No recent statement", DaysUnclosed: "Days left unclosed",
	FailingWebhook: "Webhook not getting through", OnePayer: "One payer, many prisoners",
	ManyPayers: "Many payers, one prisoner", OnePayee: "Many prisoners, one payee",
	BackupAtRisk: "Backups at risk", BackupFailing: "Backups are failing", FailingWork: "Background work is failing",
	BooksBehind: "Books may lack work", DiskFull: "Server’s disk full", DatabaseFull: "Database’s disk full",
	DatabaseAway: "Database did not answer", NoCheckpoints: "Checkpoints not written", HistoryUnchecked: "History not checked",
}

// Label names the kind for people.
func (k Kind) Label() phrase.Text { return kindLabels[k] }

// IsNotice reports whether the kind is one of Notices.
func (k Kind) IsNotice() bool { return slices.Contains(Notices, k) }

const (
	// MaxOfKind keeps an outage from raising thousands of alerts. The oldest causes are
	// chosen, so that an alert does not clear while its cause stands.
	MaxOfKind = 50
	// WebhookTries is how often a delivery may be tried before its webhook counts as failing.
	WebhookTries = 3
)

// Finding is something that holds now. Its kind and cause tell it from the others.
type Finding struct {
	Kind    Kind
	Cause   string
	Message phrase.Message
	Link    string // the page that deals with it
}

// Alert is a finding from when it was first made until it no longer holds.
type Alert struct {
	ID int64
	Finding
	RaisedAt  time.Time
	ClearedAt *time.Time
}

// Findings returns the rates that are past their thresholds. Timeouts come in
// bursts, so their window is the shorter.
func (m Measures) Findings(t Thresholds) (found []Finding) {
	add := func(kind Kind, rate Rate, past bool, text phrase.Text) {
		if past && rate.Whole >= t.Of(minSample) {
			found = append(found, Finding{Kind: kind, Message: phrase.Say(text, rate.Part, rate.Whole), Link: "/monitoring"})
		}
	}
	day, week := m.Last(Day), m.Last(Week)
	add(ManyTimeouts, day.Timeouts, day.Timeouts.Over(t.Of(timeoutRate)), "{0} of {1} payouts sent timed out in 24 hours.")
	add(ManyReturns, week.Returns, week.Returns.Over(t.Of(returnRate)), "{0} of {1} payouts paid came back in 7 days.")
	add(FewCompensations, week.Compensations, week.Compensations.Under(t.Of(settledRate)),
		"Only {0} of {1} timeouts were settled before Bursar gave up, in 7 days.")
	return found
}

// Changes bring the open alerts into line with the findings.
type Changes struct {
	Raise         []Finding
	Reword, Clear []Alert
}

// None reports whether the alerts are already right.
func (c Changes) None() bool { return len(c.Raise)+len(c.Reword)+len(c.Clear) == 0 }

// Compare raises what is new and clears what is over. What still holds stays one
// alert, however its figures move.
func Compare(open []Alert, found []Finding) (changes Changes) {
	for _, alert := range open {
		if i := slices.IndexFunc(found, alert.is); i < 0 {
			changes.Clear = append(changes.Clear, alert)
		} else if found[i].Message.String() != alert.Message.String() {
			alert.Finding = found[i]
			changes.Reword = append(changes.Reword, alert)
		}
	}
	for _, finding := range found {
		if !slices.ContainsFunc(open, func(alert Alert) bool { return alert.is(finding) }) {
			changes.Raise = append(changes.Raise, finding)
		}
	}
	return changes
}

func (f Finding) is(other Finding) bool { return f.Kind == other.Kind && f.Cause == other.Cause }
