package dayview

import (
	"bursar/domain/access"
	"bursar/domain/calendar"
	"bursar/domain/day"
	"bursar/domain/ledger"
	"bursar/domain/phrase"
	"bursar/domain/review"
	"bursar/views/prisonerview"
	"bursar/views/reviewview"
	"bursar/views/ui"
)

// DaysHeading heads the list of closed days. pending has the request to close more, if there is one.
func DaysHeading(today calendar.Day, due day.Due, pending []review.Review) ui.Heading {
	return ui.Heading{
		Title: "Accounting days", Lead: phrase.Say("The open day is {0}.", today),
		Actions: []ui.Action{{Label: "Close days", Href: "/days/close", Primary: true, Needs: access.CloseDay, Hidden: due.Count() == 0 || len(pending) > 0}},
	}
}

// DueNotice says what is still to close.
func DueNotice(due day.Due, pending []review.Review) ui.Notice {
	switch {
	case len(pending) > 0:
		notice := ui.Say(ui.Info, "The close awaits a second signature.")
		notice.Link = ui.Action{Label: "See the request", Href: reviewview.Path(pending[0])}
		return notice
	case due.Count() > 0:
		return ui.Say(ui.Warn, "Still to close: {0|day|days}, from {1}. Work goes on meanwhile.", due.Count(), due.First)
	default:
		return ui.Say(ui.Good, "Every day that has ended is closed.")
	}
}

// ClosingBalances lists accounts with what they held at the end of a day.
var ClosingBalances = ui.Table[ledger.Account]{Title: "Closing balances", Columns: func(a ledger.Account) []ui.Fact {
	number, name := a.Number, ui.Text("Account holder", a.Name)
	if a.Kind != ledger.Prisoner {
		number, name = prisonerview.BankNumber(a), ui.Label("Account holder", a.Kind.Label())
		a.Personal = 0 // where a house account keeps its money, though it is no person's
	}
	return append([]ui.Fact{ui.Code("Account", number).Link(prisonerview.AccountPath(a)), name}, prisonerview.Balances(a.Balances)...)
}}
