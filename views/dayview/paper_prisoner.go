package dayview

import (
	"strings"

	"github.com/a-h/templ"

	"bursar/domain/day"
	"bursar/domain/ledger"
	"bursar/domain/phrase"
	"bursar/domain/prisoner"
	"bursar/views/prisonerview"
	"bursar/views/ui"
)

func whose(a ledger.Account) []ui.Fact {
	return []ui.Fact{ui.Code("Prisoner number", a.Number), ui.Text("Name", a.Name), ui.Text("Wing", a.Wing)}
}

// ends is the balances at the two ends of a statement, under a warning if they cannot be trusted.
func ends(s day.Statement) ui.Section {
	section := ui.Section{Grid: ui.Table[[]ui.Fact]{Title: "Balances at both ends", Columns: func(row []ui.Fact) []ui.Fact { return row }}.Of([][]ui.Fact{
		append([]ui.Fact{ui.Label("Balance at", "Start of the period")}, prisonerview.Balances(s.Opening)...),
		append([]ui.Fact{ui.Label("Balance at", "End of the period")}, prisonerview.Balances(s.Closing)...),
	})}
	if !s.Account.Usable() {
		section.Notice = ui.Say(ui.Bad, "Account {0} is stopped: its records were changed outside Bursar.", s.Account.Number)
	}
	return section
}

var statementLines = ui.Table[day.StatementLine]{
	Title: "Prisoner’s statement",
	Empty: "Nothing was posted.",
	Columns: func(l day.StatementLine) []ui.Fact {
		what := prisonerview.EntryStep(l.ListedEntry)
		if l.ValueDay != l.Day {
			what = phrase.Say("{0} (value date {1})", what, l.ValueDay)
		}
		memo := phrase.Literal(strings.TrimSpace(l.Of.Party + " " + l.Of.Memo))
		if l.Of.Hold.Reason != "" {
			memo = phrase.Say("{0} {1}", prisonerview.HoldCause(l.Of.Hold), memo)
		}
		return []ui.Fact{
			ui.Day("Accounting day", l.Day), ui.Message("Item", what), ui.Message("Memo", memo),
			ui.Money("Money in", max(l.Book, 0)).BlankZero().Total(), ui.Money("Money out", max(-l.Book, 0)).BlankZero().Total(),
			ui.Money("Change in frozen", l.Frozen).BlankZero(), ui.Money("Book balance", l.Balance),
		}
	},
}

// Statement is a prisoner's account over a period.
func Statement(cover PaperCover, s day.Statement) ui.Document {
	return ui.Document{
		Letterhead: ui.Letterhead{
			Title: phrase.Say("Prisoner’s statement"), Facts: cover.facts(whose(s.Account)...), Signatures: []phrase.Text{"Prepared by", "Prisoner’s signature"},
		},
		Sections: []ui.Section{ends(s), {Grid: statementLines.Of(s.Lines)}},
	}
}

var months = ui.Table[day.CertificateMonth]{
	Title: "Income and spending certificate",
	Columns: func(m day.CertificateMonth) []ui.Fact {
		return []ui.Fact{
			ui.Code("Calendar month", m.Start.String()[:len("2006-01")]),
			ui.Money("Wages and allowances", m.Wages).Total(), ui.Money("Deposits received", m.Deposits).Total(), ui.Money("Other income", m.OtherIncome).Total(),
			ui.Money("Purchases and charges", m.Purchases).Total(), ui.Money("Paid out by bank", m.Payouts).Total(), ui.Money("Other spending", m.OtherSpent).Total(),
			ui.Money("Book balance", m.Closing),
		}
	},
}

var courtOrders = ui.Table[prisoner.Order]{
	Title: "Court orders",
	Columns: func(o prisoner.Order) []ui.Fact {
		return []ui.Fact{
			ui.Text("Document number", o.Reference), ui.Label("What is owed", o.Kind.Label()), ui.Money("Total ordered", o.Total).Total(),
			ui.Money("Paid to the creditor", o.Paid).Total(), ui.Money("Collected, to be paid", o.Held+o.Paying).Total(),
			ui.Money("Not collected", o.Wanted+o.Dropped()).Total(),
		}
	},
}

// Certificate states a prisoner's income and spending for a court, which may be
// unnamed, and how far each court order has been met.
func Certificate(cover PaperCover, c day.Certificate, orders []prisoner.Order, addressee string) ui.Document {
	income, spending, _ := c.Totals()
	cover.Period = c.Period
	document := ui.Document{
		Letterhead: ui.Letterhead{
			Title:      phrase.Say("Income and spending certificate"),
			Facts:      cover.facts(append(whose(c.Account), ui.Text("Addressed to", addressee))...),
			Signatures: []phrase.Text{"Prepared by", "Head of finance", "Seal and date"},
		},
		Sections: []ui.Section{
			{Text: phrase.Say("We certify that from {1} to {2} the account of {0} received {3} and spent {4}, and that it then held {5}.",
				c.Account.Title(), c.From, c.To, income.Grouped(), spending.Grouped(), c.Closing.Book.Grouped())},
			{Facts: []ui.Fact{
				ui.Money("Purchases and charges a month", c.MonthlyPurchases()), ui.Count("Months counted", len(c.Months)),
				ui.Capitals(cover.Currency, c.Closing.Book).Named(phrase.Say("Closing balance in capitals")),
			}},
			ends(c.Statement),
			{Grid: months.Of(c.Months), Text: phrase.Say("Refunds, reversals and failed payouts are taken off what they undo. The period starts no earlier than the account’s first entry.")},
		},
	}
	if len(orders) > 0 {
		document.Sections = append(document.Sections, ui.Section{Title: "Court orders as they stand today", Grid: courtOrders.Of(orders)})
	}
	return document
}

var wingRows = ui.Table[day.WingRow]{
	Title: "Wing sheet",
	Columns: func(r day.WingRow) []ui.Fact {
		return []ui.Fact{
			ui.Code("Prisoner number", r.Account.Number), ui.Text("Name", r.Account.Name),
			ui.Money("Start of the period", r.Opening.Book).Total(), ui.Money("Money in", r.In).Total(), ui.Money("Money out", r.Out).Total(),
			ui.Money("End of the period", r.Closing.Book).Total(), ui.Money("Of which frozen", r.Closing.Frozen).BlankZero().Total(),
			ui.Custom("Prisoner’s signature", templ.Raw(`<span class="sign-here"></span>`)),
		}
	},
}

// WingSheet is the sheet on which a wing's prisoners sign for their balances.
func WingSheet(cover PaperCover, wing day.WingSheet) ui.Document {
	return ui.Document{
		Letterhead: ui.Letterhead{
			Title:      phrase.Say("Wing sheet"),
			Facts:      cover.facts(ui.Text("Wing", wing.Name), ui.Count("Number of accounts", len(wing.Rows))),
			Signatures: []phrase.Text{"Prepared by", "Wing officer"},
		},
		Sections: []ui.Section{{Grid: wingRows.Of(wing.Rows)}},
	}
}
