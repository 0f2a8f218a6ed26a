package site

import (
	"bursar/domain/ledger"
	"bursar/domain/phrase"
)

// Topic is a group of events that an endpoint can ask for.
type Topic string

// The topics.
const (
	TopicPayouts       Topic = "payouts"
	TopicDeposits      Topic = "deposits"
	TopicPurchases     Topic = "purchases"
	TopicOtherPostings Topic = "postings"
	TopicDiscrepancies Topic = "discrepancies"
	TopicBills         Topic = "bills"
	TopicDays          Topic = "days"
	TopicAlerts        Topic = "alerts"
	TopicNotices       Topic = "notices"
)

// Topics lists every topic.
var Topics = []Topic{TopicPayouts, TopicDeposits, TopicPurchases, TopicOtherPostings, TopicDiscrepancies, TopicBills, TopicDays, TopicAlerts, TopicNotices}

// Label names the topic for people.
func (t Topic) Label() phrase.Text {
	return map[Topic]phrase.Text{
		TopicPayouts: "Payouts", TopicDeposits: "Deposits to accounts", TopicPurchases: "Purchases and refunds", TopicOtherPostings: "All other postings",
		TopicDiscrepancies: "Discrepancies", TopicBills: "Commercial bills", TopicDays: "Closing of days", TopicAlerts: "Alerts", TopicNotices: "Notices of odd patterns",
	}[t]
}

var topicOfKind = map[ledger.Kind]Topic{
	ledger.KindPayout: TopicPayouts, ledger.KindReturn: TopicPayouts,
	ledger.KindDeposit: TopicDeposits, ledger.KindCash: TopicDeposits, ledger.KindAssignment: TopicDeposits,
	ledger.KindPurchase: TopicPurchases, ledger.KindRefund: TopicPurchases,
}

// EventTypes returns the types of the topics' events. Each is the action of an audit record.
func EventTypes(topics ...Topic) (types []string) {
	all := map[Topic][]string{
		TopicPayouts: {
			"payout.pending", "payout.bank_submitted", "payout.timeout", "payout.dead_letter", "payout.paid_after_all", "payout.unpaid_again",
		},
		TopicDiscrepancies: {"discrepancy.opened", "discrepancy.closed"},
		TopicBills: {
			"bill_business.applied", "bill_business.done", "bill_business.partly_done", "bill_business.not_done",
			"bill_business.declined", "bill_business.cancelled", "bill_request.received", "bill_request.revoked",
			"bill.paid", "bill.unpaid", "bill.flagged",
		},
		TopicDays:    {"day.closed"},
		TopicAlerts:  {"alert.raised", "alert.cleared"},
		TopicNotices: {"notice.raised", "notice.cleared"},
	}
	for _, kind := range ledger.Kinds {
		topic, ok := topicOfKind[kind]
		if !ok {
			topic = TopicOtherPostings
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
