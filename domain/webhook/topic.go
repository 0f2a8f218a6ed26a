package webhook

import (
	"bursar/domain/ledger"
	"bursar/domain/phrase"
)

// Topic is a group of events that an endpoint can ask for.
type Topic string

// The topics.
const (
	Payouts       Topic = "payouts"
	Deposits      Topic = "deposits"
	Purchases     Topic = "purchases"
	OtherPostings Topic = "postings"
	Discrepancies Topic = "discrepancies"
	Bills         Topic = "bills"
	Days          Topic = "days"
	Alerts        Topic = "alerts"
	Notices       Topic = "notices"
)

// Topics lists every topic.
var Topics = []Topic{Payouts, Deposits, Purchases, OtherPostings, Discrepancies, Bills, Days, Alerts, Notices}

// Label names the topic for people.
func (t Topic) Label() phrase.Text {
	return map[Topic]phrase.Text{
		Payouts: "Payouts", Deposits: "Deposits to accounts", Purchases: "Purchases and refunds", OtherPostings: "All other postings",
		Discrepancies: "Discrepancies", Bills: "Commercial bills", Days: "Closing of days", Alerts: "Alerts", Notices: "Notices of odd patterns",
	}[t]
}

var topicOfKind = map[ledger.Kind]Topic{
	ledger.KindPayout: Payouts, ledger.KindReturn: Payouts,
	ledger.KindDeposit: Deposits, ledger.KindCash: Deposits, ledger.KindAssignment: Deposits,
	ledger.KindPurchase: Purchases, ledger.KindRefund: Purchases,
}

// Types returns the types of the topics' events. Each is the action of an audit record.
func Types(topics ...Topic) (types []string) {
	all := map[Topic][]string{
		Payouts:       {"payout.pending", "payout.bank_submitted", "payout.timeout", "payout.dead_letter"},
		Discrepancies: {"discrepancy.opened", "discrepancy.closed"},
		Bills: {
			"bill_business.applied", "bill_business.done", "bill_business.partly_done", "bill_business.not_done",
			"bill_business.declined", "bill_business.cancelled", "bill_request.received", "bill_request.revoked",
			"bill.paid", "bill.unpaid", "bill.flagged",
		},
		Days:    {"day.closed"},
		Alerts:  {"alert.raised", "alert.cleared"},
		Notices: {"notice.raised", "notice.cleared"},
	}
	for _, kind := range ledger.Kinds {
		topic, ok := topicOfKind[kind]
		if !ok {
			topic = OtherPostings
		}
		for _, end := range []ledger.State{ledger.Success, ledger.Failed, ledger.Reversed} {
			all[topic] = append(all[topic], string(kind)+"."+string(end))
		}
	}
	for _, topic := range topics {
		types = append(types, all[topic]...)
	}
	return types
}
